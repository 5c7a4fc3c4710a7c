#pragma once

#include "engine/kernels/kernels.h"

// This folder is compiled once per instruction set, each time into a namespace of its own. It must not call inline
// functions from outside that namespace, the standard library's included: the linker keeps one copy of each, and might
// keep one that the processor cannot run.
#ifndef BLOCKSCOPE_KERNEL_BUILD
#define BLOCKSCOPE_KERNEL_BUILD baseline
#endif

namespace blockscope::kernels {

/// Compiled once, for the baseline: Eigen's inline code could not be kept apart between builds.
void multiply_with_eigen(const Product& product, const float* a, const float* b, float* out);

}  // namespace blockscope::kernels

namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {

/// The floats in the widest register.
#if defined(__AVX512F__)
constexpr int widest = 16;
#elif defined(__AVX2__)
constexpr int widest = 8;
#else
constexpr int widest = 4;
#endif

#ifdef __wasm_simd128__
constexpr bool is_simd128 = true;
#else
constexpr bool is_simd128 = false;
#endif

template <int Count>
struct Register {
    typedef float Floats __attribute__((vector_size(Count * sizeof(float))));  // NOLINT(modernize-use-using)
};
template <>
struct Register<1> {
    using Floats = float;
};
template <int Count>
using Floats = typename Register<Count>::Floats;

template <int Count>
Floats<Count> load(const float* from) {
    Floats<Count> values;
    __builtin_memcpy(&values, from, sizeof values);
    return values;
}

template <class Values>
void store(Values values, float* to) {
    __builtin_memcpy(to, &values, sizeof values);
}

/// Sums are split over at most 8 lanes, so that AVX2 and AVX-512 round alike.
constexpr int sum_lanes = widest < 8 ? widest : 8;

inline float sum_of_lanes(Floats<sum_lanes> lanes) {
    Floats<4> quarter = {lanes[0], lanes[1], lanes[2], lanes[3]};
    if (sum_lanes == 8)
        quarter += Floats<4>{lanes[sum_lanes - 4], lanes[sum_lanes - 3], lanes[sum_lanes - 2], lanes[sum_lanes - 1]};
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

/// Σ term(a[i], b[i]), where `term` takes floats or registers of them.
template <class Term>
float sum_over(Index count, const float* a, const float* b, const Term& term) {
    Floats<sum_lanes> lanes{};
    Index i = 0;
    for (; i + sum_lanes <= count; i += sum_lanes) lanes += term(load<sum_lanes>(a + i), load<sum_lanes>(b + i));
    float sum = sum_of_lanes(lanes);
    for (; i < count; ++i) sum += term(a[i], b[i]);
    return sum;
}

inline float dot(Index count, const float* a, const float* b) {
    return sum_over(count, a, b, [](auto x, auto y) { return x * y; });
}

void multiply(const Product& product, const float* a, const float* b, float* out);
void multiply_halves(const Product& product, const float* a, HalfType type, const Half* panels, float* out);
bool are_finite(Index count, Half exponent, const char* halves);
void pack_outputs(Index inputs, Range outputs, const char* halves, Half* panels);
void add(Index count, float scale, const float* from, float* to);

extern const Build build;

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
