#include "engine/graph/mistake.h"

#include <numeric>

#include "engine/interpret/residual.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("A mistake changes the logits, and does so alike in every arrangement of the work") {
    std::vector<int> made(names(Mistake::None).size());
    for (int seed = 0; seed < 400; ++seed) {
        Random random(seed);
        Spec spec = seed % 2 == 0 ? random_varied_spec(random) : random_spec(random);
        if (coin(random)) spec.width = spec.query_width();
        Plan plan = with_random_mistake(random, spec, random_plan(random, spec));
        if (plan.mistake == Mistake::None) continue;
        plan.cache = CachePolicy::PerPass;
        CAPTURE(seed, name_of(plan.mistake), plan.mistake_variant);
        const Inference run = run_text(spec, plan);
        const Inference plain = run_text(spec, {.mistake = plan.mistake, .mistake_variant = plan.mistake_variant});
        CHECK(largest_gap(run.logits(), plain.logits()) < 1e-3);
        if (largest_gap(values_of(run, "logits"), values_of(run_text(spec, {}), "logits")) > 1e-3 ||
            largest_gap(run.logits(), run_text(spec, {}).logits()) > 1e-3)
            ++made[static_cast<std::size_t>(plan.mistake)];

        const LogitSplit split = split_logit(run, 0, 3, 1, LogitZero::Mean).finish();
        const double pushed = std::accumulate(split.pushes.begin(), split.pushes.end(), mean_logit(run, 0, 3));
        CHECK(pushed == Approx(run.logits(0)[1]).margin(1e-3));
    }
    CHECK(std::count(made.begin() + 1, made.end(), 0) == 0);
}

TEST_CASE("The residual split credits the head that a mistake has moved") {
    const Plan plan{.head_mode = GENERATE(HeadMode::Loop, HeadMode::Batched),
                    .mute = {"layer1.attn.head1"},
                    .mistake = Mistake::HeadOrder};
    const Inference run = run_text(Spec{}, plan, 0);
    for (const Contribution& part : decompose(run, run.graph().calls[0].blocks[0].stream_out, 3).finish()) {
        if (part.writer == Contribution::Writer::Head)
            CHECK((vector_length(part.vector) == 0) == (part.place.head == 0));
    }
}
