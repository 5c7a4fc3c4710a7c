#include "app/session/check/check_gap.h"

#include <algorithm>
#include <cmath>

namespace blockscope {
namespace {

double root_mean_square_of_finite(std::span<const float> values) {
    double squares = 0;
    double count = 0;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        squares += value * value;
        ++count;
    }
    return std::sqrt(squares / std::max(count, 1.0));
}

}  // namespace

bool is_masked_score(float value) {
    return std::isinf(value) && value < 0;
}

double tolerance_of(Precision precision) {
    // Our own numbers are float32, so a file in double precision can be held no closer than one in single.
    return precision == Precision::BFloat16 ? 0.06 : precision == Precision::Float16 ? 0.01 : 2e-4;
}

CheckGap gap_between(const Tensor& theirs, const Tensor& ours, const Tensor& mask, Precision precision) {
    const Shape& shape = ours.shape;
    constexpr double least_size = 1e-3;
    const double usual_size = std::max(least_size, root_mean_square_of_finite(ours.values));
    CheckGap gap;
    for (Index row = 0; row < shape.all_rows(); ++row) {
        const Index first = row * shape.columns.size;
        double size = usual_size;
        for (const double value : ours.view().row(row)) {
            if (std::isfinite(value)) size = std::max(size, std::abs(value));
        }
        for (Index at = first; at < first + shape.columns.size; ++at) {
            if (is_masked_score(ours.values[at]) || is_masked_score(mask.values[at])) continue;
            const double off = std::abs(static_cast<double>(theirs.values[at]) - ours.values[at]);
            gap.differs = gap.differs || std::isnan(off) || off > tolerance_of(precision) * size;
            if (off > gap.largest) gap = {off, {row / shape.rows.size, row % shape.rows.size, at - first}, gap.differs};
        }
    }
    return gap;
}

}  // namespace blockscope
