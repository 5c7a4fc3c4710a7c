#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// Whether every operand is the recorded value of the cell that it points to.
bool operands_are_real(const Expr& expr, const std::vector<TensorView>& inputs) {
    if (expr.kind == Expr::Kind::Operand) {
        return holds(inputs.at(expr.source).shape, expr.cell) && inputs[expr.source].at(expr.cell) == expr.value;
    }
    return std::all_of(expr.arguments.begin(), expr.arguments.end(),
                       [&](const Expr& e) { return operands_are_real(e, inputs); });
}

}  // namespace

TEST_CASE("Every op's and every gradient's explanation reproduces its recorded value from real operands") {
    const int seed = GENERATE(range(0, 160));
    Random random(seed);
    Spec spec = random_varied_spec(random);
    // The later seeds are for the mistakes. A norm over a head of two columns would only test rounding.
    if (seed >= 60) spec.qk_norm = QueryKeyNorm::None;
    Plan plan = random_plan(random, spec);
    plan.port = any_of<Port>(random);
    if (coin(random)) plan.mute = {"layer1.attn.head1", "pass1.layer1.ffn"};
    if (seed >= 60) plan = with_random_mistake(random, spec, plan);
    const bool backward = GENERATE(false, true);
    const Inference run = backward ? run_backward(spec, plan, {any_of<UpdateRule>(random), 0.1}) : run_text(spec, plan);

    std::vector<std::string> wrong;
    for (NodeId id = 0; id < std::ssize(run.graph().nodes); ++id) {
        const Node& node = run.graph()[id];
        for (int draw = 0; draw < 3; ++draw) {
            const Cell cell{random.below(node.shape.planes.size), random.below(node.shape.rows.size),
                            random.below(node.shape.columns.size)};
            const Explanation working = run.trace().explain(run.graph(), id, cell);
            const double recorded = run.trace()[id].at(cell);
            const double redone = working.evaluate().back();
            bool right = redone == recorded || std::abs(redone - recorded) < 2e-5 * (1 + std::abs(recorded));
            for (const Explanation::Line& line : working.lines)
                right = right && operands_are_real(line.expr, run.trace().inputs(node));
            if (!right || working.note.empty()) wrong.push_back(node.name);
        }
    }
    CAPTURE(seed);
    CHECK(wrong == std::vector<std::string>{});
}

TEST_CASE("An edit replaces one number, in whichever call computes its token") {
    const bool use_cache = GENERATE(true, false);
    const Plan plan{.use_cache = use_cache};
    const Inference plain = run_text(Spec{}, plan);
    const Inference edited = run_text(Spec{}, plan, 2, {set_cell("pass1.layer1.attn.v", {0, 4, 3}, 9)});

    CHECK(largest_gap(plain.logits(0), edited.logits(0)) == 0);
    CHECK(largest_gap(plain.logits(2), edited.logits(2)) > 1e-3);
    const NodeId node = edited.graph().find(1, "pass1.layer1.attn.v").value();
    const Cell cell{0, use_cache ? 0 : 4, 3};
    CHECK(edited.trace()[node].at(cell) == 9);
    CHECK_THAT(edited.trace().explain(edited.graph(), node, cell).note, Catch::Contains("by hand"));
}

TEST_CASE("An edited weight leaves the stored one as it was") {
    const Inference run = run_text(Spec{}, {}, 0, {set_cell("layer1.attn.q.weight", {0, 0, 1}, 5)});
    CHECK(values_of(run, "layer1.attn.q.weight")[1] == 5);
    CHECK(run.trace().weights().at("layer1.attn.q.weight")->values[1] ==
          run.trace().applied().at(0).original({0, 0, 1}));
}
