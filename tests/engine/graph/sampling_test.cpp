#include "engine/graph/sampling.h"

#include <cmath>

#include "app/model_files/model_files.h"
#include "support/catch.h"

using namespace blockscope;

TEST_CASE("Sampling follows the softmax at its temperature, and repeats with its seed") {
    const std::vector<float> logits{0, std::log(3.0F), -50};
    CHECK(choose_token(logits, {}, 0) == 1);
    const auto share_of_best = [&](double temperature) {
        double hits = 0;
        for (Index position = 0; position < 4000; ++position)
            hits += choose_token(logits, {temperature, 7}, position) == 1 ? 1 : 0;
        return hits / 4000;
    };
    CHECK(share_of_best(1) == Approx(0.75).margin(0.03));
    CHECK(share_of_best(0.5) == Approx(0.9).margin(0.03));
    CHECK(share_of_best(1) == share_of_best(1));
}

TEST_CASE("Temperature, top-k and top-p give the distribution that transformers draws from") {
    const std::vector<JsonValue> cases = read_json_file(BLOCKSCOPE_TEST_DIR "/reference/sampling.json").items();
    REQUIRE(cases.size() == 36);
    for (std::size_t number = 0; number < cases.size(); ++number) {
        CAPTURE(number);
        const JsonValue& each = cases[number];
        std::vector<float> logits;
        for (const JsonValue& logit : each.at("logits").items()) logits.push_back(static_cast<float>(logit.real()));
        const Sampling sampling{each.at("temperature").real(), 1, each.at("top_k").integer(), each.at("top_p").real()};
        const std::vector<float> chances = sampling_chances(logits, sampling);
        const std::vector<JsonValue> expected = each.at("chances").items();

        constexpr Index draws = 2000;
        std::vector<double> drawn(logits.size());
        for (Index position = 0; position < draws; ++position)
            drawn[choose_token(logits, sampling, position)] += 1.0 / draws;
        for (std::size_t id = 0; id < logits.size(); ++id) {
            const double chance = expected[id].real();
            CHECK(chances[id] == Approx(chance).epsilon(1e-4));
            CHECK(drawn[id] == Approx(chance).margin(chance == 0 ? 0 : 0.04));
        }
    }
}

TEST_CASE("Greedy decoding has the plain softmax, whatever the cuts") {
    const std::vector<float> logits{0, std::log(3.0F)};
    const std::vector<float> chances = sampling_chances(logits, {.top_k = 1, .top_p = 0.1});
    CHECK(chances[0] == Approx(0.25));
    CHECK(chances[1] == Approx(0.75));
}

TEST_CASE("Logits that are not numbers still give a token of the vocabulary") {
    const std::vector<float> logits{1, GENERATE(NAN, INFINITY), 2};
    const Index token = choose_token(logits, {.temperature = 1, .top_k = 2, .top_p = 0.5}, 0);
    CHECK((token >= 0 && token < 3));
}
