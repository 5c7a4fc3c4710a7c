#include <cmath>
#include <numeric>

#include "app/draw/heatmap/heatmap.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"

namespace blockscope {
namespace {

/// A run's scales by node, each 0 until it is first needed.
struct KnownScales {
    mutable std::vector<float> whole;
    mutable std::vector<float> saturating;
};

std::shared_ptr<const KnownScales> known_scales(const Run& run) {
    return run.remember("scales", [&] {
        const std::vector<float> unknown(run.graph().nodes.size());
        return KnownScales{unknown, unknown};
    });
}

/// A stride with no factor in common with the size does not keep to a few columns.
Index sampling_stride(Index least, Index size) {
    while (std::gcd(least, size) > 1) ++least;
    return least;
}

/// A weight in half precision is not widened whole: of a large one, evenly spaced cells stand for the rest.
std::vector<float> cells_for_scale(const TensorView& weight) {
    constexpr Index most = 1000;
    const Index size = weight.shape.size();
    const Index columns = weight.shape.columns.size;
    const Index stride = sampling_stride((size + most - 1) / most, size);
    std::vector<float> cells;
    for (Index i = 0; i < size; i += stride) cells.push_back(weight.at({0, i / columns, i % columns}));
    return cells;
}

float scale_of_halves(const TensorView& weight) {
    float scale = 0;
    for (Index row = 0; row < weight.shape.rows.size; ++row) {
        for (const float value : weight.copy_row(row)) scale = std::max(scale, std::abs(value));
    }
    return scale_of(std::span(&scale, 1));
}

}  // namespace

bool holds_shares(const Node& node) {
    return traits_of(node).holds_shares;
}

std::string scale_text(const Node& node, float scale) {
    return (holds_shares(node) ? "0–" : "±") + number_text(scale, 2);
}

float scale_of(std::span<const float> values) {
    float largest = 0;
    for (const float value : values) {
        if (std::abs(value) > largest && std::isfinite(value)) largest = std::abs(value);
    }
    if (largest < 1e-30F) return 1;
    const double unit = std::pow(10.0, std::floor(std::log10(largest)) - 1);
    return static_cast<float>(std::ceil(largest / unit - 1e-4) * unit);
}

float scale_of(const View& view, NodeId node) {
    if (holds_shares(view.graph()[node])) return 1;
    float& scale = known_scales(view.run)->whole[node];
    if (scale != 0) return scale;
    const TensorView& values = view.run.trace()[node];
    scale = values.half != nullptr ? scale_of_halves(values) : scale_of(values.values());
    return scale;
}

bool colours_saturate(const View& view) {
    return view.run.spec().width >= 256;
}

float saturating_scale(const View& view, std::span<const float> values, Index percent) {
    if (!colours_saturate(view) || values.empty()) return scale_of(values);
    constexpr Index samples = 1024;
    const Index stride = sampling_stride(std::ssize(values) / samples + 1, std::ssize(values));
    std::vector<float> sizes;
    sizes.reserve(samples);
    for (Index i = 0; i < std::ssize(values); i += stride) sizes.push_back(std::abs(values[i]));
    std::erase_if(sizes, [](float size) { return !std::isfinite(size); });
    if (sizes.empty()) return scale_of(values);
    const auto max = sizes.begin() + (std::ssize(sizes) - 1) * percent / 100;
    std::nth_element(sizes.begin(), max, sizes.end());
    return *max > 0 ? scale_of(std::span(&*max, 1)) : scale_of(values);
}

float saturating_scale(const View& view, NodeId node) {
    const Node& tensor = view.graph()[node];
    if (!colours_saturate(view) || tensor.part == Part::Probabilities) return scale_of(view, node);
    if (tensor.part == Part::Pattern) {
        // Most of a long row goes to its first key. The scale ends at eight times an even share, to show the rest.
        const float share = std::min(1.0F, 8 / static_cast<float>(tensor.shape.columns.size));
        return scale_of(std::span(&share, 1));
    }
    float& scale = known_scales(view.run)->saturating[node];
    if (scale != 0) return scale;
    const TensorView& values = view.run.trace()[node];
    scale = values.half != nullptr ? saturating_scale(view, cells_for_scale(values))
                                   : saturating_scale(view, values.values());
    return scale;
}

void cut_legend(Canvas& canvas, Rect& row, std::string_view low, std::string_view high, bool signed_values) {
    const auto label = [&](std::string_view text) {
        canvas.text(row.cut_right(canvas.width(text, canvas.tick()), 4), text, canvas.tick());
    };
    label(high);
    const Rect ramp = row.cut_right(std::clamp(row.w / 5, 28.0F, 56.0F), 4).inset(0, (row.h - 8) / 2);
    constexpr int shades = 15;
    for (int i = 0; i < shades; ++i) {
        const float share = static_cast<float>(i) / (shades - 1);
        canvas.fill({ramp.x + ramp.w * i / shades, ramp.y, ramp.w / shades + 0.5F, ramp.h},
                    canvas.palette.value(signed_values ? 2 * share - 1 : share));
    }
    label(low);
    row.cut_right(4);
}

void cut_legend(Canvas& canvas, Rect& row, float scale, bool signed_values) {
    cut_legend(canvas, row, signed_values ? number_text(-scale, 2) : "0",
               (signed_values ? "+" : "") + number_text(scale, 2), signed_values);
}

void cut_saturating_legend(Canvas& canvas, Rect& row, const View& view, float scale, bool signed_values) {
    if (!colours_saturate(view) || (!signed_values && scale >= 1)) return cut_legend(canvas, row, scale, signed_values);
    const float right = row.right();
    cut_legend(canvas, row, signed_values ? "≤ " + number_text(-scale, 2) : "0", "≥ " + number_text(scale, 2),
               signed_values);
    canvas.tip({row.right(), row.y, right - row.right(), row.h},
               "A few numbers are far larger than the rest. They take the colour at the end of the scale.");
}

}  // namespace blockscope
