#include <set>

#include "app/platform/thread_pool.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("An op that is cut into pieces gives what it gives whole") {
    const Spec spec{.layers = 1,
                    .width = 256,
                    .heads = 4,
                    .kv_heads = 2,
                    .head_width = 64,
                    .ffn_width = 256,
                    .norm = NormKind::Layer,
                    .activation = Activation::SwiGlu,
                    .biases = {true, true, true, true, true},
                    .positions = Positions::RotaryPairs,
                    .rotary_fraction = 0.5,
                    .window = GENERATE(0, 70)};
    Inference run(spec, {}, fit_weights(spec, {}, 1).finish().weights);
    Random random(1);
    std::vector<Index> ids(270);
    for (Index& id : ids) id = static_cast<Index>(random.bits() % spec.vocabulary);
    ThreadPool pool(3);
    // The second call's queries start after its keys do.
    for (int call = 0; call < 2; ++call) run.feed(ids).finish(&pool);

    std::set<std::string_view> cut;
    for (NodeId id = 0; id < std::ssize(run.graph().nodes); ++id) {
        const Node& node = run.graph()[id];
        const std::vector<TensorView> in = run.trace().inputs(node);
        if (!node.op->is_large(in)) continue;
        cut.insert(node.op->kind());
        Tensor whole(node.shape);
        node.op->forward(in, whole.mutable_view());
        CAPTURE(node.name);
        CHECK(std::ranges::equal(whole.values, run.trace()[id].values(),
                                 [](float a, float b) { return a == b || std::abs(a - b) < 1e-5; }));
    }
    CHECK(cut ==
          std::set<std::string_view>{"add", "layernorm", "mix", "multiply", "rotary", "scores", "silu", "softmax"});
}
