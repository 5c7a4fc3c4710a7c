#include <set>

#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// Away from 0, where ReLU has no slope to compare with.
Tensor away_from_zero(const Shape& shape, Random& random) {
    Tensor tensor(shape);
    for (float& value : tensor.values) value = static_cast<float>((0.2 + random.uniform()) * (coin(random) ? 1 : -1));
    return tensor;
}

/// One node's op on random inputs, under the loss Σ d_out · out.
class GradientCheck {
public:
    GradientCheck(const Graph& graph, const Node& node, Random& random)
        : op_(*node.op), out_(node.shape), d_out_(away_from_zero(node.shape, random)) {
        for (const NodeId input : node.inputs) {
            in_.push_back(away_from_zero(graph[input].shape, random));
            for (float& value : in_.back().values)
                value = graph[input].part == Part::RouterScores ? std::abs(value) : value;
            is_ids_.push_back(graph[input].part == Part::Tokens || graph[input].part == Part::Choice);
            if (!is_ids_.back()) continue;
            for (float& id : in_.back().values) id = static_cast<float>(random.below(4));
        }
    }

    /// The largest error of backward() against central differences, over some cells of every input.
    double largest_error(Random& random) {
        // The gradients start at 1, so that an op which overwrites them instead of adding is caught.
        std::vector<Tensor> d_in = in_;
        std::vector<MutableView> d_views;
        for (Tensor& gradient : d_in) {
            std::fill(gradient.values.begin(), gradient.values.end(), 1.0F);
            d_views.push_back(gradient.mutable_view());
        }
        loss();
        op_.backward({views(), out_.view(), d_out_.view(), d_views});

        double largest = 0;
        for (std::size_t input = 0; input < in_.size(); ++input) {
            for (int probe = 0; probe < 6 && !is_ids_[input]; ++probe) {
                const Index cell = random.below(in_[input].shape.size());
                const double expected = slope(in_[input].values[cell]);
                const double error = std::abs(d_in[input].values[cell] - 1 - expected) / (1 + std::abs(expected));
                largest = std::max(largest, std::isnan(error) ? INFINITY : error);
            }
        }
        return largest;
    }

private:
    std::vector<TensorView> views() const {
        std::vector<TensorView> all;
        for (const Tensor& input : in_) all.push_back(input.view());
        return all;
    }

    double loss() {
        op_.forward(views(), out_.mutable_view());
        double sum = 0;
        for (std::size_t i = 0; i < out_.values.size(); ++i) {
            if (!std::isinf(out_.values[i])) sum += static_cast<double>(out_.values[i]) * d_out_.values[i];
        }
        return sum;
    }

    double slope(float& cell) {
        constexpr float nudge = 1.0F / 128;
        const float original = cell;
        cell = original + nudge;
        const double above = loss();
        cell = original - nudge;
        const double below = loss();
        cell = original;
        return (above - below) / (2 * nudge);
    }

    const Op& op_;
    std::vector<Tensor> in_;
    std::vector<bool> is_ids_;
    Tensor out_;
    Tensor d_out_;
};

}  // namespace

TEST_CASE("Every op's backward pass agrees with finite differences") {
    std::set<std::string> kinds;
    std::set<std::string> usual_kinds;
    for (int seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const Spec spec = random_varied_spec(random);
        Plan plan = random_plan(random, spec);
        if (coin(random)) plan.mute = {"layer1.attn.head1", "pass1.layer1.ffn"};
        // The later seeds are for the ops that only a mistake brings.
        if (seed == 60) usual_kinds = kinds;
        if (seed >= 60) plan = with_random_mistake(random, spec, plan);
        GraphBuilder builder(spec, plan);
        builder.add_call({0, 4}, 2);
        builder.add_call({4, 2}, 2);

        std::set<std::tuple<std::string_view, Part, Index>> seen;
        for (const Node& node : builder.graph().nodes) {
            // A choice jumps, so it has no slope to compare with.
            if (node.part == Part::Choice) continue;
            const bool unmasked = node.part == Part::Scores && plan.mistake == Mistake::NoMask;
            if (!unmasked && usual_kinds.contains(std::string(node.op->kind()))) continue;
            if (!seen.emplace(node.op->kind(), node.part, node.place.call).second) continue;
            kinds.emplace(node.op->kind());
            CAPTURE(seed, node.name, node.op->kind());
            CHECK(GradientCheck(builder.graph(), node, random).largest_error(random) < 1e-3);
        }
    }
    CHECK(kinds == std::set<std::string>{"add",
                                         "all-reduce",
                                         "cache-append",
                                         "concatenate",
                                         "gelu",
                                         "gelu-tanh",
                                         "given",
                                         "layernorm",
                                         "lookup",
                                         "matmul",
                                         "mean",
                                         "mean-of-heads",
                                         "merge-heads",
                                         "mix",
                                         "multiply",
                                         "mute",
                                         "relu",
                                         "relu2",
                                         "rmsnorm",
                                         "rotary",
                                         "scores",
                                         "sigmoid",
                                         "silu",
                                         "slice-columns",
                                         "slice-rows",
                                         "softmax",
                                         "split-heads",
                                         "sum-of-heads",
                                         "scale",
                                         "soft-cap",
                                         "stack-rows",
                                         "sink-softmax",
                                         "head-matmul",
                                         "expert-shares",
                                         "expert-matmul",
                                         "combine-experts",
                                         "first-rows",
                                         "softmax-then-mask",
                                         "softmax-over-queries",
                                         "view-as-heads",
                                         "view-as-columns",
                                         "merge-heads-in-order",
                                         "transpose",
                                         "replace-stream"});
}
