#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/ops/ops.h"

namespace blockscope::ops {
namespace {

/// The places of the `count` largest, largest first. Of equal numbers the earlier comes first.
std::vector<Index> places_of_largest(std::span<const float> values, Index count) {
    std::vector<Index> places(values.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, std::greater{}, [&](Index at) { return std::isnan(values[at]) ? 0 : values[at]; });
    places.resize(count);
    return places;
}

class ChooseExperts final : public Op {
public:
    explicit ChooseExperts(const Experts& experts) : experts_(experts) {}

    std::string_view kind() const override { return "choose-experts"; }
    Shape shape(Shapes in) const override { return {in[0].batch, {}, in[0].rows, {Axis::Choice, experts_.chosen}}; }

    void forward(Inputs in, const MutableView& out) const override {
        for (Index row = 0; row < out.shape.all_rows(); ++row) {
            std::ranges::transform(choice(in, row), out.row(row).begin(),
                                   [](Index expert) { return static_cast<float>(expert + 1); });
        }
    }

    /// A small change of the scores changes no choice.
    void backward(const Backward& /*pass*/) const override {}

    Explanation explain(Inputs in, const Cell& cell) const override {
        const std::vector<Index> chosen = choice(in, cell.row);
        Explanation working;
        for (const Index expert : chosen) {
            const Expr score = expr::operand(in, 0, {0, cell.row, expert});
            working.define(fmt::format("expert {}", expert + 1),
                           in.size() > 1 ? score + expr::operand(in, 1, {0, 0, expert}) : score);
        }
        return working.conclude(
            expr::constant(static_cast<double>(chosen[cell.column] + 1)),
            fmt::format("The number of the expert in place {}, when this token's are ranked by score{}{}.",
                        cell.column + 1, in.size() > 1 ? " plus bias" : "",
                        experts_.chosen_groups < experts_.groups ? ", within its best groups" : ""));
    }

    Explanation explain_gradient(const GradientOperands& /*at*/, Index /*input*/, const Cell& /*cell*/) const override {
        return explanation(expr::constant(0), "A small change of a score changes no choice.");
    }

private:
    std::vector<Index> choice(Inputs in, Index row) const {
        std::vector<float> scores(in[0].row(row).begin(), in[0].row(row).end());
        for (std::size_t i = 0; in.size() > 1 && i < scores.size(); ++i) scores[i] += in[1].data[i];
        if (experts_.chosen_groups < experts_.groups) keep_best_groups(scores);
        return places_of_largest(scores, experts_.chosen);
    }

    /// A group is as good as its two best experts together.
    void keep_best_groups(std::span<float> scores) const {
        const Index size = experts_.count / experts_.groups;
        std::vector<float> merits(experts_.groups);
        for (Index group = 0; group < experts_.groups; ++group) {
            const std::span<const float> own = scores.subspan(group * size, size);
            for (const Index best : places_of_largest(own, std::min<Index>(2, size))) merits[group] += own[best];
        }
        const std::vector<Index> ranked = places_of_largest(merits, experts_.groups);
        for (const Index group : std::span(ranked).subspan(experts_.chosen_groups))
            std::ranges::fill(scores.subspan(group * size, size), -std::numeric_limits<float>::infinity());
    }

    Experts experts_;
};

}  // namespace

OpPtr choose_experts(const Experts& experts) {
    return std::make_shared<ChooseExperts>(experts);
}

Index expert_in(float cell, Index experts) {
    return cell >= 1 ? static_cast<Index>(std::min(cell, static_cast<float>(experts))) - 1 : 0;
}

}  // namespace blockscope::ops
