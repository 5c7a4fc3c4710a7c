#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "engine/interpret/patching.h"
#include "engine/interpret/residual.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// The first node whose bits differ; "" if none does.
std::string first_unequal_node(const Inference& a, const Inference& b) {
    REQUIRE(a.graph().nodes.size() == b.graph().nodes.size());
    for (NodeId id = 0; id < std::ssize(a.graph().nodes); ++id) {
        const std::span<const float> ours = a.trace()[id].values();
        const std::span<const float> theirs = b.trace()[id].values();
        if (ours.size() != theirs.size() || std::memcmp(ours.data(), theirs.data(), ours.size_bytes()) != 0)
            return fmt::format("{} in call {}", a.graph()[id].name, a.graph()[id].place.call);
    }
    return "";
}

/// As long as the text of run_text(), and different from its second token on.
Inference run_other_text(const Spec& spec, const Plan& plan, Index decoded) {
    Inference run(spec, plan, fit_weights(spec, {}, 1).finish().weights);
    run.feed(std::vector<Index>{3, 4, 0, 5}).finish();
    for (Index i = 0; i < decoded; ++i) run.feed(std::vector<Index>{i}).finish();
    return run;
}

std::vector<std::string> random_mutes(Random& random, const Spec& spec) {
    std::vector<std::string> mutes;
    for (Index count = random.below(3); count > 0; --count) {
        const std::string pass = coin(random) ? fmt::format("pass{}.", 1 + random.below(spec.loops)) : "";
        const std::string head = fmt::format("attn.head{}", 1 + random.below(spec.heads));
        const std::string part = coin(random) ? head : coin(random) ? "attn" : "ffn";
        mutes.push_back(fmt::format("{}layer{}.{}", pass, 1 + random.below(spec.layers), part));
    }
    return mutes;
}

/// On any node of `other`, of which it may take a patch.
void add_random_intervention(std::vector<Intervention>& all, Random& random, const Inference& other) {
    const Node& node = other.graph()[random.below(std::ssize(other.graph().nodes))];
    if (node.part == Part::Tokens) return;
    const auto some = [&](Index first, Index size) {
        return coin(random) ? Slice::all : Range{first + random.below(size), 1 + random.below(2)};
    };
    const Slice slice{some(0, node.shape.planes.size), some(node.first_position(), node.shape.rows.size),
                      some(0, node.shape.columns.size)};
    const auto number = static_cast<float>(random.symmetric(2));
    const Index kind = random.below(4);
    if (kind == 0) all.push_back({node.name, slice, Zeros{}});
    if (kind == 1) all.push_back({node.name, slice, Constant{number}});
    if (kind == 2) all.push_back({node.name, slice, Multiple{number}});
    if (kind == 3) std::ranges::copy(patch_from(other, node.name, {.rows = slice.rows}), std::back_inserter(all));
}

bool shares_memory(const Inference& a, const Inference& b, std::string_view name, Index call = 0) {
    return values_of(a, name, call).data() == values_of(b, name, call).data();
}

}  // namespace

TEST_CASE("Each replacement changes its slice and nothing else", "[intervention]") {
    // Two examples of two rows and three columns.
    Tensor tensor(Shape{2, {}, {Axis::Token, 2}, {Axis::Column, 3}});
    std::iota(tensor.values.begin(), tensor.values.end(), 1.0F);
    const auto after = [&](const Slice& slice, const Replacement& replacement) {
        Tensor copy = tensor;
        replace_slice(copy.mutable_view(), slice, replacement);
        return copy.values;
    };
    using Numbers = std::vector<float>;
    CHECK(after({.rows = {1, 1}}, Zeros{}) == Numbers{1, 2, 3, 0, 0, 0, 7, 8, 9, 0, 0, 0});
    CHECK(after(Slice::of({0, 0, 2}), Constant{-1}) == Numbers{1, 2, -1, 4, 5, 6, 7, 8, -1, 10, 11, 12});
    CHECK(after({.columns = {1, 9}}, Multiple{10}) == Numbers{1, 20, 30, 4, 50, 60, 7, 80, 90, 10, 110, 120});
    CHECK(after(Slice::of({0, Slice::all.size, 0}), Zeros{}) == tensor.values);

    const auto two_and_three = std::make_shared<Tensor>(copy_of(tensor.view(), {{0, 1}, {0, 1}, {1, 2}}));
    CHECK(after({.rows = {1, 1}, .columns = {0, 2}}, Patch{two_and_three, {0, 1, 0}}) ==
          Numbers{1, 2, 3, 2, 3, 6, 7, 8, 9, 2, 3, 12});
}

TEST_CASE("Interventions on one tensor apply in order, and explain themselves", "[intervention]") {
    const Inference plain = run_text(Spec{}, {}, 0);
    const Inference run =
        rerun_with(plain, {}, {set_cell("embed", {0, 0, 1}, 3), {"embed", {.rows = {0, 1}}, Multiple{2}}}).finish();
    const std::span<const float> before = values_of(plain, "embed");
    const std::span<const float> now = values_of(run, "embed");
    CHECK(now[0] == 2 * before[0]);
    CHECK(now[1] == 6);
    CHECK(now[32] == before[32]);

    const NodeId embed = run.graph().calls[0].embedding;
    CHECK(run.trace().explain(run.graph(), embed, {0, 0, 0}).evaluate().back() == Approx(now[0]));
    CHECK_FALSE(run.trace().is_overwritten(embed, {0, 0, 0}));
    CHECK(run.trace().is_overwritten(embed, {0, 0, 1}));
    const Inference patched = rerun_with(plain, {}, patch_from(run, "embed")).finish();
    CHECK_THAT(patched.trace().explain(patched.graph(), embed, {0, 0, 1}).note, Catch::Contains("another run"));
}

TEST_CASE("A mute is zeros in a slice, and a multiple of a weight is that weight scaled", "[intervention]") {
    const Inference plain = run_text(Spec{}, {});
    const Inference zeroed = rerun_with(plain, {}, {{"pass1.layer1.attn.mix", {.planes = {2, 1}}, Zeros{}}}).finish();
    CHECK(largest_gap(zeroed.logits(), run_text(Spec{}, {.mute = {"layer1.attn.head3"}}).logits()) == 0);
    CHECK(largest_gap(zeroed.logits(), plain.logits()) > 1e-3);

    // The head has no bias, so twice the final norm's gain is twice every logit.
    const Inference doubled = rerun_with(plain, {}, {{"final_norm.gain", {}, Multiple{2}}}).finish();
    for (std::size_t id = 0; id < plain.logits().size(); ++id) CHECK(doubled.logits()[id] == 2 * plain.logits()[id]);
}

TEST_CASE("A rerun computes only what follows its interventions", "[intervention]") {
    const Inference plain = run_text(Spec{.block = Block::Parallel}, {}, 2);
    CHECK(rerun_with(plain, {}, {}).finish().trace().ops_run() == 0);
    // In each of three calls: the final norm, the logits and the softmax.
    CHECK(rerun_with(plain, {}, {{"final_norm.gain", {}, Multiple{2}}}).finish().trace().ops_run() == 9);
    // Before those: the mute and the sum.
    const Inference muted = rerun_with(plain, {"layer1.attn"}, {}).finish();
    CHECK(muted.trace().ops_run() == 15);
    CHECK(shares_memory(muted, plain, "pass1.layer1.ffn.down", 2));
    CHECK_FALSE(shares_memory(muted, plain, "pass1.layer1.resid_post", 2));
    // Only the call that computes the last token: its logits and softmax.
    CHECK(rerun_with(muted, {"layer1.attn"}, {set_cell("logits", {0, 5, 0}, 1)}).finish().trace().ops_run() == 2);
}

TEST_CASE("A rerun equals a full run bit for bit", "[intervention]") {
    Index ops_in_full = 0;
    Index ops_in_reruns = 0;
    for (int seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Spec spec = random_varied_spec(random);
        Plan plan = random_plan(random, spec);
        plan.use_cache = random.below(4) > 0;
        plan.port = any_of<Port>(random);
        const Index decoded = random.below(4);
        const Inference other = run_other_text(spec, plan, decoded);

        // The base has mutes and interventions of its own, and the rerun keeps some of them.
        std::vector<Intervention> interventions;
        for (Index count = random.below(3); count > 0; --count) add_random_intervention(interventions, random, other);
        plan.mute = random_mutes(random, spec);
        std::optional<Inference> base = run_text(spec, plan, decoded, interventions);
        if (coin(random)) plan.mute = random_mutes(random, spec);
        if (!interventions.empty() && coin(random)) interventions.erase(interventions.begin());
        for (Index count = random.below(3); count > 0; --count) add_random_intervention(interventions, random, other);

        Inference partial = rerun_with(*base, plan.mute, interventions).finish();
        Inference full = run_text(spec, plan, decoded, interventions);
        CHECK(partial.trace().ops_run() <= full.trace().ops_run());
        ops_in_full += full.trace().ops_run();
        ops_in_reruns += partial.trace().ops_run();

        // Both go on, at times with other tokens, and the rerun outlives its base.
        for (Index id = 0; id < 3; ++id) {
            base->feed(std::vector<Index>{random.below(4) == 0 ? id + 1 : id}).finish();
            partial.feed(std::vector<Index>{id}, &*base).finish();
            full.feed(std::vector<Index>{id}).finish();
        }
        base.reset();
        partial.feed(std::vector<Index>{1}).finish();
        full.feed(std::vector<Index>{1}).finish();
        CHECK(first_unequal_node(partial, full) == "");
        CHECK(partial.trace().applied().size() == full.trace().applied().size());
    }
    CHECK(4 * ops_in_reruns < 3 * ops_in_full);
}

TEST_CASE("Nothing wrong is taken from a base of another model, plan or text", "[intervention]") {
    const Spec spec{.loops = 2};
    const Inference base = run_text(spec, {}, 0);
    Weights other_weights = base.trace().weights();
    other_weights.at("layer1.ffn.up.weight") = fit_weights(spec, {}, 2).finish().weights.at("layer1.ffn.up.weight");
    const auto check = [&](const Inference& start, const std::vector<Index>& ids) {
        Inference partial = start;
        Inference full = start;
        partial.feed(ids, &base).finish();
        full.feed(ids).finish();
        CHECK(first_unequal_node(partial, full) == "");
    };
    check(Inference(Spec{.loops = 2, .activation = Activation::Relu}, {}, base.trace().weights()), base.ids());
    check(Inference(spec, {}, other_weights), base.ids());
    check(Inference(spec, {.head_mode = HeadMode::Loop}, base.trace().weights()), base.ids());
    check(Inference(spec, {}, base.trace().weights()), {3, 1, 6, 0});
}

TEST_CASE("Patching the whole stream from another run gives that run's logits", "[intervention]") {
    const int seed = GENERATE(range(0, 40));
    CAPTURE(seed);
    Random random(seed);
    Spec spec = random_varied_spec(random);
    // An adapter would bring in the run's own embedding again.
    spec.adapter = false;
    Plan plan = random_plan(random, spec);
    plan.use_cache = coin(random);
    // A cache that passes share would carry the earlier passes' own values round the patch.
    plan.cache = CachePolicy::PerPass;
    const Inference a = run_text(spec, plan, 2);
    const Inference b = run_other_text(spec, plan, 2);
    const std::vector<BlockRecord>& blocks = a.graph().calls[0].blocks;
    const std::string stream =
        blocks[random.below(std::ssize(blocks))].name + (coin(random) ? ".resid_pre" : ".resid_post");

    const Inference patched = rerun_with(a, {}, patch_from(b, stream)).finish();
    REQUIRE(largest_gap(a.logits(), b.logits()) > 1e-4);
    for (Index call = 0; call < 3; ++call) {
        // Without the cache a token is computed again in a longer call, whose sums may round otherwise.
        CHECK(largest_gap(values_of(patched, "logits", call), values_of(b, "logits", call)) <=
              (plan.use_cache ? 0 : 1e-4));
    }
}

TEST_CASE("A patch of one token reaches no earlier one, and the split still sums to the logit", "[intervention]") {
    const Spec spec{.layers = 2};
    const Inference a = run_text(spec, {}, 0);
    const Inference b = run_other_text(spec, {}, 0);
    const Inference patched = rerun_with(a, {}, patch_from(b, "pass1.layer1.resid_post", {.rows = {2, 1}})).finish();
    const auto row = [](const Inference& run, std::string_view name, Index position) {
        return run.trace()[run.graph().find(0, name).value()].row(position);
    };
    CHECK(largest_gap(row(patched, "pass1.layer1.resid_post", 2), row(b, "pass1.layer1.resid_post", 2)) == 0);
    CHECK(largest_gap(row(patched, "pass1.layer1.resid_post", 3), row(a, "pass1.layer1.resid_post", 3)) == 0);
    CHECK(largest_gap(row(patched, "logits", 1), row(a, "logits", 1)) == 0);
    CHECK(largest_gap(row(patched, "logits", 3), row(a, "logits", 3)) > 1e-4);

    const std::vector<double> pushes = split_logit(patched, 0, 2, 1, LogitZero::Absolute).finish().pushes;
    CHECK(std::accumulate(pushes.begin(), pushes.end(), 0.0) == Approx(row(patched, "logits", 2)[1]).margin(1e-4));
}

TEST_CASE("Two edits of one cell count once in the split of the stream", "[intervention]") {
    const Inference run = run_text(
        Spec{}, {}, 0,
        {set_cell("pass1.layer1.resid_post", {0, 3, 1}, 5), set_cell("pass1.layer1.resid_post", {0, 3, 1}, 7)});
    float sum = 0;
    for (const Contribution& part : decompose(run, run.graph().calls[0].blocks[0].stream_out, 3).finish())
        sum += part.vector[1];
    CHECK(sum == Approx(7));
}

TEST_CASE("A slice or a patch that cannot be is refused", "[intervention]") {
    const Inference run = run_text(Spec{}, {}, 0);
    CHECK_THROWS_WITH(patch_from(run, "pass1.layer2.resid_post"), Catch::Contains("no such tensor"));
    CHECK_THROWS_WITH(patch_from(run, "embed", {.rows = {4, 1}}), Catch::Contains("no cell"));
    CHECK_THROWS_WITH(patch_from(run, "tokens"), Catch::Contains("cannot be patched"));
    CHECK_THROWS_WITH(rerun_with(run, {}, {set_cell("embed", {0, -1, 0}, 1)}).finish(), Catch::Contains("below 0"));
    std::vector<Intervention> widened = patch_from(run, "embed", {.rows = {0, 1}});
    widened[0].slice.rows.size = 2;
    CHECK_THROWS_WITH(rerun_with(run, {}, widened).finish(), Catch::Contains("no numbers"));
}
