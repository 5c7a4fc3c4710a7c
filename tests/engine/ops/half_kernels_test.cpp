#include "engine/kernels/kernels.h"
#include "support/catch.h"
#include "support/half_checkpoints.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// `halves` are [outputs, inputs]. They go in as two runs, of which the second starts off the edge of a square.
std::vector<Half> packed_by(const kernels::Build& build, const std::vector<Half>& halves, Index inputs) {
    const Index outputs = std::ssize(halves) / inputs;
    std::vector<Half> panels(halves_in_panels(inputs, outputs));
    const Index cut = std::min<Index>(11, outputs);
    for (const Range run : {Range{0, cut}, Range{cut, outputs - cut}})
        build.pack_outputs(inputs, run, reinterpret_cast<const char*>(halves.data() + run.first * inputs),
                           panels.data());
    return panels;
}

}  // namespace

TEST_CASE("Every build widens every finite half exactly, and finds the others") {
    const HalfType type = GENERATE(HalfType::F16, HalfType::BF16);
    const int infinity = type == HalfType::F16 ? 0x7C00 : 0x7F80;
    std::vector<Half> finite;
    std::vector<Half> others;
    std::vector<float> expected;
    for (int bits = 0; bits < 0x10000; ++bits) (bits % 0x8000 < infinity ? finite : others).push_back(bits);
    for (const Half half : finite) expected.push_back(half_by_definition(type, half));
    CHECK(std::ranges::equal(finite, expected, {}, [&](Half half) { return widen(type, half); }));

    for (const kernels::Build* build : kernels::usable_builds()) {
        CAPTURE(build->name);
        const float one = 1;
        std::vector<float> out(finite.size());
        build->multiply_halves({1, 1, std::ssize(finite)}, &one, type, packed_by(*build, finite, 1).data(), out.data());
        CHECK(largest_gap(out, expected) == 0);

        const auto are_finite = [&](const std::vector<Half>& halves) {
            return build->are_finite(std::ssize(halves), exponent_bits(type),
                                     reinterpret_cast<const char*>(halves.data()));
        };
        CHECK(are_finite(finite));
        CHECK(std::ranges::none_of(others, [&](Half other) {
            std::vector<Half> some(77);
            some[other % some.size()] = other;
            return are_finite(some);
        }));
    }
}

TEST_CASE("Every build multiplies by halves of awkward sizes, and a row's result owes nothing to the others") {
    const HalfType type = GENERATE(HalfType::F16, HalfType::BF16);
    const auto [rows, inner, columns, before, after] = GENERATE(table<Index, Index, Index, Index, Index>(
        {{1, 1, 1, 0, 0}, {2, 8, 32, 0, 0}, {13, 203, 63, 0, 0}, {3, 401, 461, 32, 7}, {301, 19, 100, 64, 0}}));
    const bool accumulate = GENERATE(false, true);
    Random random(rows);
    std::vector<Half> halves(columns * inner);
    for (Half& half : halves) half = random_half(type, random);
    std::vector<Half> swapped(halves.size());
    for (Index i = 0; i < columns * inner; ++i) swapped[i % inner * columns + i / inner] = halves[i];
    std::vector<float> a(rows * inner);
    for (float& value : a) value = static_cast<float>(random.symmetric(1));
    std::vector<float> expected(rows * columns, 7);
    for (Index column = before; column < columns - after; ++column) {
        for (Index row = 0; row < rows; ++row) {
            double sum = accumulate ? 7 : 0;
            for (Index k = 0; k < inner; ++k)
                sum += double{a[row * inner + k]} * half_by_definition(type, halves[column * inner + k]);
            expected[row * columns + column] = static_cast<float>(sum);
        }
    }
    for (const kernels::Build* build : kernels::usable_builds()) {
        CAPTURE(build->name, rows, accumulate);
        const std::vector<Half> panels = packed_by(*build, halves, inner);
        kernels::Product product{rows, inner, columns, false, false, accumulate, before, after};
        std::vector<float> together(expected.size(), 7);
        std::vector<float> singly = together;
        build->multiply_halves(product, a.data(), type, panels.data(), together.data());
        product.rows = 1;
        for (Index row = 0; row < rows; ++row)
            build->multiply_halves(product, &a[row * inner], type, panels.data(), &singly[row * columns]);
        CHECK(largest_gap(together, expected) < 3e-5);
        CHECK(largest_gap(together, singly) == 0);

        std::vector<float> across(expected.size(), 7);
        build->multiply_halves({rows, inner, columns, false, true, accumulate, before, after}, a.data(), type,
                               packed_by(*build, swapped, columns).data(), across.data());
        CHECK(largest_gap(across, expected) < 3e-5);
    }
}
