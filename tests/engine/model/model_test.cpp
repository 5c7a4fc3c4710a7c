#include "engine/base/random.h"
#include "engine/model/weights.h"
#include "engine/text/vocabulary.h"
#include "support/catch.h"

using namespace blockscope;

TEST_CASE("The generator is SplitMix64 on every platform") {
    // The state after seeding is the published first output for the seed, here 0xe220a8397b1dcdaf for seed 0.
    CHECK(Random(0).bits() == 0xa706dd2f4d197e6f);
}

TEST_CASE("A change of wiring keeps the seeded weights") {
    const Weights serial = fit_weights(Spec{}, {}, 3).finish().weights;
    const Weights rewired =
        fit_weights(Spec{.block = Block::Parallel, .layers = 2, .loops = 3}, {}, 3).finish().weights;
    CHECK(serial.at("layer1.ffn.up.weight")->values == rewired.at("layer1.ffn.up.weight")->values);
    CHECK(serial.at("layer1.ffn.up.weight")->values != rewired.at("layer2.ffn.up.weight")->values);
    CHECK(serial.at("layer1.ffn.up.weight")->values !=
          fit_weights(Spec{}, {}, 4).finish().weights.at("layer1.ffn.up.weight")->values);
}

TEST_CASE("Stored weights are kept as far as they fit") {
    const Weights stored = fit_weights(Spec{.block = Block::Parallel}, {}, 3).finish().weights;

    const FittedWeights serial = fit_weights(Spec{}, stored, 9).finish();
    CHECK(serial.altered.empty());
    CHECK(serial.weights.at("layer1.ffn.norm.gain") == stored.at("layer1.attn.norm.gain"));

    const FittedWeights wider = fit_weights(Spec{.ffn_width = 130}, stored, 9).finish();
    CHECK(wider.altered == std::vector<std::string>{"layer1.ffn.up.weight", "layer1.ffn.down.weight"});
    CHECK(wider.weights.at("layer1.ffn.up.weight")->view().at({0, 5, 127}) ==
          stored.at("layer1.ffn.up.weight")->view().at({0, 5, 127}));
}

TEST_CASE("Prompts are read as people type them") {
    const Vocabulary words{Tokenization::Words, {"0", "1", "=", "ABC", "été"}};
    CHECK(words.encode(" abc,\tété  10=") == std::vector<Index>{3, 4, 1, 0, 2});
    CHECK_THROWS_WITH(words.encode("1 dog"),
                      Catch::Contains("Token 2") && Catch::Contains("\"dog\"") && Catch::Contains("0 1 = ABC"));
    CHECK(words.cut("1 dog").at(1).bytes == Range{2, 3});

    const Vocabulary letters{Tokenization::Characters, {"a", "A", " ", "é", "b"}};
    CHECK(letters.encode("Aa éB") == std::vector<Index>{1, 0, 2, 3, 4});
    CHECK(letters.decode(letters.encode("a é")) == "a é");
    CHECK(Vocabulary{}.encode("5,31 7") == std::vector<Index>{5, 31, 7});
}
