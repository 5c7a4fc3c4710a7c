#pragma once

#include "engine/kernels/loops/loops.h"

// The innermost loops of a matrix product, whatever its weights are stored as. They are static so that
// each caller gets its own, inlined for its steps.
// NOLINTBEGIN(*-avoid-c-arrays): see loops.h
namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {

/// The rows of b that are worked through at a time: with a strip's columns they fit the fastest cache.
constexpr Index strip_depth = 192;

/// A few columns of b and of the result, over part of the inner axis. Steps are in floats.
struct Strip {
    Index depth;
    const float* a;
    Index a_row_step;
    Index a_inner_step;
    const float* b;
    Index b_step;
    float* out;
    Index out_step;
    bool accumulate;
};

/// The runs of b that the next strip will copy. Fetching them while this strip computes hides the wait for memory.
struct Upcoming {
    const float* first = nullptr;
    Index runs = 0;
    Index run_step = 0;
    Index run_length = 0;

    void fetch(Index count) {
        constexpr Index cache_line = 16;
        for (; count > 0 && runs > 0; --count, --runs, first += run_step) {
            for (Index i = 0; i < run_length + cache_line - 1; i += cache_line) __builtin_prefetch(first + i, 0, 2);
        }
    }
};

/// Keeps Rows × Across registers of the result while it runs down the strip. Every cell is summed in the order of the
/// inner axis, whatever the tile's size.
template <int Rows, int Across, int Lanes>
static void multiply_tile(const Strip& strip, Index first_row) {
    const float* a = strip.a + first_row * strip.a_row_step;
    const float* b = strip.b;
    float* const out = strip.out + first_row * strip.out_step;
    const Index out_step = strip.out_step;
    Floats<Lanes> sums[Rows][Across];
#pragma GCC unroll 16
    for (int i = 0; i < Rows * Across; ++i) {
        sums[i / Across][i % Across] =
            strip.accumulate ? load<Lanes>(out + i / Across * out_step + i % Across * Lanes) : Floats<Lanes>{};
    }
    for (Index k = 0; k < strip.depth; ++k, a += strip.a_inner_step, b += strip.b_step) {
#pragma GCC unroll 16
        for (int i = 0; i < Rows * Across; ++i) {
            sums[i / Across][i % Across] += a[i / Across * strip.a_row_step] * load<Lanes>(b + i % Across * Lanes);
        }
    }
#pragma GCC unroll 16
    for (int i = 0; i < Rows * Across; ++i) {
        store(sums[i / Across][i % Across], out + i / Across * out_step + i % Across * Lanes);
    }
}

template <int Across, int Lanes>
static void multiply_strip(const Strip& strip, Index rows, Upcoming upcoming) {
    // AVX-512 has 32 registers and the others 16. SIMD128 has no fused multiply-add, so its products need some too.
    constexpr int tall = is_simd128 ? 4 : widest == 16 || Across == 1 ? 8 : 6;
    const Index runs_per_tile = upcoming.runs > 0 ? upcoming.runs * tall / rows + 1 : 0;
    Index row = 0;
    for (; row + tall <= rows; row += tall) {
        upcoming.fetch(runs_per_tile);
        multiply_tile<tall, Across, Lanes>(strip, row);
    }
    upcoming.fetch(upcoming.runs);
    for (; row + 4 <= rows; row += 4) multiply_tile<4, Across, Lanes>(strip, row);
    for (; row + 2 <= rows; row += 2) multiply_tile<2, Across, Lanes>(strip, row);
    for (; row < rows; ++row) multiply_tile<1, Across, Lanes>(strip, row);
}

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
// NOLINTEND(*-avoid-c-arrays)
