#include "engine/kernels/loops/loops.h"

namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {
namespace {

void rectify(Index count, bool squared, const float* x, float* y) {
    for (Index i = 0; i < count; ++i) {
        const float kept = x[i] < 0 ? 0 : x[i];
        y[i] = squared ? kept * kept : kept;
    }
}

void rectify_backward(Index count, bool squared, const float* x, const float* dy, float* dx) {
    for (Index i = 0; i < count; ++i) {
        const float slope = squared ? 2 * x[i] : 1;
        dx[i] += (x[i] > 0 ? slope : 0) * dy[i];
    }
}

struct RowScale {
    float mean;
    float over_spread;
};

inline RowScale row_scale(const NormRows& norm, const float* x) {
    const auto count = static_cast<float>(norm.columns);
    const float mean = norm.centred ? sum_over(norm.columns, x, x, [](auto a, auto) { return a; }) / count : 0;
    const float squares = sum_over(norm.columns, x, x, [=](auto a, auto) { return (a - mean) * (a - mean); });
    return {mean, 1 / __builtin_sqrtf(squares / count + norm.epsilon)};
}

void normalise(const NormRows& norm, float* __restrict y) {
    const Index columns = norm.columns;
    const float* x = norm.x;
    for (Index row = 0; row < norm.rows; ++row, x += columns, y += columns) {
        const auto [mean, scale] = row_scale(norm, x);
        for (Index i = 0; i < columns; ++i) y[i] = (x[i] - mean) * scale * norm.gain[i];
    }
}

/// With n the normalised row and g = dy · gain:  dx = (g − mean(g) − n · mean(g · n)) / spread.
void normalise_backward(const NormRows& norm, const float* dy, float* __restrict dx, float* __restrict dgain) {
    const Index columns = norm.columns;
    const auto count = static_cast<float>(columns);
    const float* x = norm.x;
    for (Index row = 0; row < norm.rows; ++row, x += columns, dy += columns, dx += columns) {
        const auto [mean, scale] = row_scale(norm, x);
        Floats<sum_lanes> lanes{};
        Index i = 0;
        for (; i + sum_lanes <= columns; i += sum_lanes) {
            lanes += load<sum_lanes>(dy + i) * load<sum_lanes>(norm.gain + i) * (load<sum_lanes>(x + i) - mean);
        }
        float along = sum_of_lanes(lanes);
        for (; i < columns; ++i) along += dy[i] * norm.gain[i] * (x[i] - mean);
        along *= scale / count;
        const float shift = norm.centred ? dot(columns, dy, norm.gain) / count : 0;
        for (i = 0; i < columns; ++i) {
            const float normalised = (x[i] - mean) * scale;
            dx[i] += (dy[i] * norm.gain[i] - shift - normalised * along) * scale;
            dgain[i] += dy[i] * normalised;
        }
    }
}

/// eˣ for x ≤ 0, as 2ⁿ · eʳ with |r| ≤ ln 2 / 2 and Taylor's series for eʳ. Unlike the C library's, it vectorises.
inline float exp_of_negative(float x) {
    constexpr float smallest = -87;
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the lowest bits.
    constexpr float rounder = 0x1.8p23F;
    // ln 2 in two parts, of which the first times any n is exact.
    constexpr float ln2_high = 0x1.62e4p-1F;
    constexpr float ln2_low = 0x1.7f7d1cp-20F;
    const float rounded = x * 1.44269504F + rounder;
    const float n = rounded - rounder;
    const float r = x - n * ln2_high - n * ln2_low;
    const float tail = 1.F / 24 + r * (1.F / 120 + r * (1.F / 720 + r * (1.F / 5040)));
    const float series = 1 + r * (1 + r * (1.F / 2 + r * (1.F / 6 + r * tail)));
    const float power = __builtin_bit_cast(float, (__builtin_bit_cast(std::uint32_t, rounded) + 127U) << 23U);
    return x < smallest ? 0 : series * power;
}

void self_gate(Index count, float linear, float cubic, const float* x, float* y) {
    for (Index i = 0; i < count; ++i) {
        const float z = x[i] * (linear + cubic * x[i] * x[i]);
        const float small = exp_of_negative(-__builtin_fabsf(z));
        y[i] = x[i] * (z < 0 ? small : 1) / (1 + small);
    }
}

float largest_of(Index count, const float* x) {
    float largest = x[0];
    Index i = 0;
    if (count >= 2 * widest) {
        Floats<widest> lanes = load<widest>(x);
        for (; i + widest <= count; i += widest) lanes = load<widest>(x + i) > lanes ? load<widest>(x + i) : lanes;
        for (int lane = 0; lane < widest; ++lane) largest = lanes[lane] > largest ? lanes[lane] : largest;
    }
    for (; i < count; ++i) largest = x[i] > largest ? x[i] : largest;
    return largest;
}

void softmax(Index rows, Index columns, const float* x, float* y) {
    for (Index first = 0; first < rows * columns; first += columns) {
        const float largest = largest_of(columns, x + first);
        for (Index i = first; i < first + columns; ++i) y[i] = x[i] - largest;
    }
    for (Index i = 0; i < rows * columns; ++i) y[i] = exp_of_negative(y[i]);
    for (Index row = 0; row < rows; ++row, y += columns) {
        // A whole vocabulary's tiny shares would be lost from one running sum.
        constexpr Index run = 256;
        double total = 0;
        for (Index i = 0; i < columns; i += run) {
            total += sum_over(columns - i < run ? columns - i : run, y + i, y + i, [](auto a, auto) { return a; });
        }
        for (Index i = 0; i < columns; ++i) y[i] /= static_cast<float>(total);
    }
}

void softmax_backward(Index rows, Index columns, const float* y, const float* dy, float* __restrict dx) {
    for (Index row = 0; row < rows; ++row, y += columns, dy += columns, dx += columns) {
        const float expected = dot(columns, y, dy);
        for (Index i = 0; i < columns; ++i) dx[i] += y[i] * (dy[i] - expected);
    }
}

}  // namespace

void add(Index count, float scale, const float* from, float* to) {
    for (Index i = 0; i < count; ++i) to[i] += scale * from[i];
}

const Build build{widest == 16  ? "avx512"
                  : widest == 8 ? "avx2"
                  : is_simd128  ? "simd128"
                                : "baseline",
                  multiply,
                  multiply_halves,
                  are_finite,
                  pack_outputs,
                  add,
                  rectify,
                  rectify_backward,
                  normalise,
                  normalise_backward,
                  softmax,
                  softmax_backward,
                  self_gate};

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
