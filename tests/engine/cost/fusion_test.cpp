#include "engine/cost/fusion.h"

#include "engine/cost/fusion_timing.h"
#include "support/catch.h"
#include "support/pauses.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("A block's counts match a hand count", "[hardware]") {
    // 3 tokens, width 32, FFN 128: matrices 4·32² + 2·32·128, and 4·3·3·32 FLOPs of scores and mixing.
    const Index matrices = 12288;
    const Index flops = 3 * 2 * matrices + 1152;
    const auto counts = [](Block block, Projection projection, Index devices) {
        return count_block({.block = block}, {.projection = projection, .devices = devices}, {0, 3});
    };
    using enum Block;
    using enum Projection;
    CHECK(counts(Serial, Separate, 1) == BlockCounts{2, 4, 6, 0, flops, matrices, matrices + 64});
    CHECK(counts(Serial, Fused, 2) == BlockCounts{2, 2, 4, 2, flops, matrices, matrices + 64});
    CHECK(counts(ParallelTwoNorms, Fused, 2) == BlockCounts{2, 2, 4, 1, flops, matrices, matrices + 64});
    CHECK(counts(Parallel, Fused, 4) == BlockCounts{1, 1, 3, 1, flops, matrices, matrices + 32});
}

TEST_CASE("A parallel block saves no arithmetic, and its split points are the graph's", "[hardware]") {
    for (Index seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Random random(seed, "fusion");
        Spec spec = random_spec(random);
        const Plan plan = random_plan(random, spec);
        spec.block = Block::Serial;
        const BlockCounts serial = count_block(spec, plan, {0, 4});
        spec.block = Block::Parallel;
        const BlockCounts parallel = count_block(spec, plan, {0, 4});
        REQUIRE(parallel.flops == serial.flops);
        REQUIRE(parallel.matrix_parameters == serial.matrix_parameters);
        REQUIRE(serial.parameters - parallel.parameters == spec.width * (spec.biases.norm ? 2 : 1));

        const Inference run = run_text(spec, {.projection = Projection::Fused}, 0);
        const auto fused = values_of(run, "pass1.layer1.fused");
        const FusedMatrix matrix = fused_matrices(spec).at(0);
        REQUIRE(std::ssize(fused) == 4 * matrix.columns());
        for (const auto& [name, piece] : {std::pair{"attn.k", matrix.pieces[1]}, {"ffn.up", matrix.pieces.back()}}) {
            const auto first_row = values_of(run, std::string("pass1.layer1.") + name).first(piece.columns.size);
            REQUIRE(largest_gap(first_row, fused.subspan(piece.columns.first, piece.columns.size)) == 0);
        }
    }
}

TEST_CASE("A timing does the same work both ways, and can be cancelled", "[hardware]") {
    const FusionTrial trial{fused_matrices({.block = Block::Parallel}).at(0), 3, 3};
    Steps<FusionTiming> steps = time_fusion(trial);
    CHECK(pauses_of(steps).back() > 0.5);
    const FusionTiming timing = steps.finish();
    CHECK(timing.flops == 2 * 3 * 32 * (96 + 128));
    CHECK(timing.largest_difference < 1e-5);
    CHECK(timing.ratio.low > 0);

    CHECK_THROWS_WITH(validate(FusionTrial{fused_matrices({.width = 1 << 20}).at(0)}), Catch::Contains("512 MiB"));
    CHECK_THROWS_WITH(validate(FusionTrial{trial.matrix, 0}), Catch::Contains("one token"));

    const Quartiles spread = quartiles({7, 1, 3, 5});
    CHECK(std::vector{spread.low, spread.median, spread.high} == std::vector{2.5, 4.0, 5.5});
}
