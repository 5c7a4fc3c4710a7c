#include "engine/interpret/residual.h"

#include <numeric>

#include "engine/interpret/logit_lens.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

std::vector<float> sum_of_parts(const std::vector<Contribution>& parts) {
    std::vector<float> sum(parts.at(0).vector.size());
    for (const Contribution& part : parts) {
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += part.vector[i];
    }
    return sum;
}

}  // namespace

TEST_CASE("Contributions sum to the stream and to the logit") {
    const int seed = GENERATE(range(0, 120));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    Plan plan = random_plan(random, spec);
    if (coin(random)) plan.mute = {"layer1.attn.head1", "pass1.layer1.ffn"};
    std::vector<Intervention> edits;
    if (coin(random))
        edits = {set_cell("pass1.layer1.resid_post", {0, 3, 1}, 2), set_cell("logits", {0, 3, 2}, 1),
                 set_cell("logits", {0, 3, 1}, 9)};
    const Inference run = run_text(spec, plan, 1, edits);

    for (Index call = 0; call < 2; ++call) {
        const CallRecord& record = run.graph().calls[call];
        const Index row = record.tokens.size - 1;
        for (const NodeId stream :
             {record.embedding, record.blocks.front().stream_out, record.blocks.back().stream_out, record.final_norm}) {
            CHECK(largest_gap(sum_of_parts(decompose(run, stream, row).finish()), run.trace()[stream].row(row)) < 2e-4);
        }
        const LogitSplit split = split_logit(run, call, row, 2, LogitZero::Absolute).finish();
        CHECK(std::accumulate(split.pushes.begin(), split.pushes.end(), 0.0) ==
              Approx(run.logits(call)[2]).margin(2e-4));
        const std::span<const float> logits = run.logits(call);
        const double mean = std::accumulate(logits.begin(), logits.end(), 0.0) / static_cast<double>(logits.size());
        const std::vector<double> centred = split_logit(run, call, row, 2, LogitZero::Mean).finish().pushes;
        CHECK(std::accumulate(centred.begin(), centred.end(), 0.0) == Approx(logits[2] - mean).margin(2e-4));
        const auto written_by = [&](Contribution::Writer writer) {
            return std::count_if(split.parts.begin(), split.parts.end(),
                                 [&](const Contribution& c) { return c.writer == writer; });
        };
        CHECK(written_by(Contribution::Writer::Head) == spec.executed_layers() * spec.heads);
        CHECK(written_by(Contribution::Writer::Ffn) == spec.executed_layers());
    }
}

TEST_CASE("Measured from the mean, a writer's push is its push on one logit less its mean push on all") {
    const int seed = GENERATE(range(0, 20));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    const Inference run = run_text(spec, {}, 0);
    std::vector<double> expected = split_logit(run, 0, 3, 1, LogitZero::Absolute).finish().pushes;
    for (Index token = 0; token < spec.vocabulary; ++token) {
        const std::vector<double> pushes = split_logit(run, 0, 3, token, LogitZero::Absolute).finish().pushes;
        for (std::size_t i = 0; i < pushes.size(); ++i) expected[i] -= pushes[i] / static_cast<double>(spec.vocabulary);
    }
    CHECK_THAT(split_logit(run, 0, 3, 1, LogitZero::Mean).finish().pushes, Catch::Approx(expected).margin(1e-6));
}

TEST_CASE("A head's contribution is what muting that head takes from attention's output") {
    const Inference whole = run_text(Spec{}, {}, 0);
    const Inference muted = run_text(Spec{}, {.mute = {"layer1.attn.head3"}}, 0);
    std::vector<float> taken;
    for (Index i = 0; i < 32; ++i) {
        taken.push_back(values_of(whole, "pass1.layer1.attn.out")[64 + i] -
                        values_of(muted, "pass1.layer1.attn.out")[64 + i]);
    }
    const Contribution third = decompose(whole, whole.graph().calls[0].blocks[0].stream_out, 2).finish().at(3);
    CHECK(third.place.head == 2);
    CHECK(largest_gap(third.vector, taken) < 1e-5);
}

TEST_CASE("The answer after a pass is that of the same model with fewer loops") {
    Random random(GENERATE(range(0, 10)));
    Spec spec = random_spec(random);
    spec.coda_layers = 0;
    spec.loops = 3;
    const Inference whole = run_text(spec, {});
    const std::vector<NodeId> ends = early_pass_ends(whole.graph().calls.back());
    REQUIRE(ends.size() == 2);
    const Tensor early = logit_lens(whole.graph(), whole.trace(), ends, 0).finish();
    for (spec.loops = 1; spec.loops < 3; ++spec.loops)
        CHECK(largest_gap(early.view().row(spec.loops - 1), run_text(spec, {}).logits()) < 1e-6);
}
