#include "engine/interpret/embedding_map.h"
#include "engine/interpret/head_scores.h"
#include "engine/interpret/logit_lens.h"
#include "engine/interpret/sweep.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("A sweep gives what a whole run with each patch gives, however the work is arranged") {
    const int seed = GENERATE(range(0, 30));
    CAPTURE(seed);
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    const Plan plan = random_plan(random, spec);
    const std::vector<Intervention> edits{set_cell("logits", {0, 3, 2}, 1.5F), set_cell("final_norm", {0, 3, 1}, -1)};
    const Inference run = run_text(spec, plan, 1, coin(random) ? edits : std::vector<Intervention>{});
    const std::vector<Index> other{3, 5, 0, 2};
    Inference source(spec, plan, run.trace().weights());
    Inference plainly_arranged(spec, {}, run.trace().weights());
    for (Inference* each : {&source, &plainly_arranged}) each->feed(other).finish();
    const Metric metric{2, coin(random) ? std::optional<Index>(4) : std::nullopt};

    const Index block = random.below(spec.executed_layers());
    const std::vector<Site> sites{{Site::Kind::Head, block, random.below(spec.heads)},
                                  {Site::Kind::Stream, block, random.below(4)}};
    const std::vector<double> swept = sweep(run, &source, sites, metric).finish();
    for (std::size_t i = 0; i < sites.size(); ++i) {
        std::vector<Intervention> all = run.trace().interventions();
        all.push_back(patch_at(plainly_arranged, sites[i]));
        CHECK(swept[i] == Approx(metric.of(run_text(spec, {}, 0, all).logits())).margin(1e-4));
        CHECK(site_named(spec, 4, site_name(spec, sites[i])) == sites[i]);
    }
    const Plan muting{.mute = {site_name(spec, sites[0])}};
    CHECK(sweep(run, nullptr, {sites[0]}, metric).finish().front() ==
          Approx(metric.of(run_text(spec, muting, 0, run.trace().interventions()).logits())).margin(1e-4));

    double sum = 0;
    for (const Attribution& part : attribute(run, 0, 3, metric).finish()) sum += part.value;
    CHECK(sum == Approx(metric.of(run.logits(0))).margin(1e-4));
}

TEST_CASE("A sweep keeps an edit of the head's output in a model that scales its logits") {
    const Inference run = run_text(Spec{.logit_scale = 0.5}, {}, 0,
                                   {set_cell("raw_logits", {0, 3, 2}, 10), set_cell("logits", {0, 3, 4}, 1)});
    CHECK(sweep(run, nullptr, {Site{}}, {2, 4}).finish().front() == 0.5 * 10 - 1);
}

TEST_CASE("The lens and attention read a decoded token as they read the same token in a prompt") {
    const int seed = GENERATE(range(0, 12));
    Random random(seed);
    const Spec spec = random_varied_spec(random);
    const Inference decoded = run_text(spec, {.use_cache = seed % 3 != 0}, 2);
    Inference whole(spec, {}, decoded.trace().weights());
    whole.feed(decoded.ids()).finish();
    const auto ours = lens_grid(decoded.graph(), decoded.trace(), {2, 4}, 1).finish();
    const auto theirs = lens_grid(whole.graph(), whole.trace(), {0, 6}, 1).finish();
    for (Index block = 0; block < spec.executed_layers(); ++block) {
        for (Index token = 2; token < 6; ++token) {
            CHECK(ours[block][token - 2].answer_chance == Approx(theirs[block][token].answer_chance).margin(1e-5));
            CHECK(largest_gap(attention_from(decoded, block, 0, token), attention_from(whole, block, 0, token)) < 1e-5);
        }
    }
}

TEST_CASE("A head that looks evenly has the scores of a hand calculation") {
    const Spec spec{.heads = 1, .kv_heads = 1};
    Inference run(spec, {}, fit_weights(spec, {}, 1).finish().weights, {{"layer1.attn.q.weight", {}, Zeros{}}});
    run.feed(std::vector<Index>{7, 8, 7, 7}).finish();
    const HeadScores even = score_heads(run).finish();
    CHECK(even[0].at(0) == Approx((1.0 / 2 + 1.0 / 3 + 1.0 / 4) / 3));
    CHECK(even[1].at(0) == Approx((1.0 / 3 + 2.0 / 4) / 2));

    // Token 3 looks only at token 2, which followed the first 7; token 4 only at token 1, which is a 7.
    Inference made(spec, {}, run.trace().weights(),
                   {{"pass1.layer1.attn.pattern", {}, Zeros{}},
                    set_cell("pass1.layer1.attn.pattern", {0, 2, 1}, 1),
                    set_cell("pass1.layer1.attn.pattern", {0, 3, 0}, 0.5F)});
    made.feed(run.ids()).finish();
    const HeadScores scores = score_heads(made).finish();
    CHECK(scores[0].at(0) == Approx(1.0 / 3));
    CHECK(scores[1].at(0) == Approx(0.25));
    CHECK(scores[2].at(0) == Approx(0.5));
}

TEST_CASE("Neighbours go by angle, and a map of points in one plane keeps their distances") {
    Tensor table(matrix_shape({Axis::Vocabulary, 4}, {Axis::Column, 3}));
    table.values = {2, 0, 0, 0, 0, 5, 3, 0, 4, -1, 0, 0};
    const std::vector<Neighbour> nearest = nearest_embeddings(table.view(), 0, 9).finish();
    REQUIRE(nearest.size() == 3);
    CHECK(nearest[0].token == 2);
    CHECK(nearest[0].cosine == Approx(0.6));
    CHECK(nearest[2].cosine == Approx(-1));

    const EmbeddingMap map = map_embeddings(table.view(), std::vector<Index>{0, 1, 2, 3});
    const auto distance = [&](int a, int b) {
        return std::hypot(map.points[a][0] - map.points[b][0], map.points[a][1] - map.points[b][1]);
    };
    CHECK(map.share_shown == Approx(1));
    CHECK(distance(0, 3) == Approx(2));
    CHECK(distance(0, 1) == Approx(std::sqrt(2)));
}

TEST_CASE("A site that the run lacks is refused, with the last that it has") {
    const Spec spec{.layers = 2, .loops = 2, .coda_layers = 1};
    CHECK(site_named(spec, 3, "pass2.layer1.resid_pre.token3") == Site{Site::Kind::Stream, 2, 2});
    const std::string name =
        GENERATE("layer1.attn.head1", "pass1.layer1.attn.head5", "pass1.layer1.resid_pre.token4", "embed");
    CHECK_THAT(refusal_of([&] { site_named(spec, 3, name); }), Catch::Contains("coda.layer1.attn.head4"));
}
