#include "engine/kernels/loops/tiles.h"

// NOLINTBEGIN(*-avoid-c-arrays): see loops.h
namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {
namespace {

/// to[i, j] = from[j, i] for `depth` values of i, in blocks of 4 × 4.
template <int Width>
void copy_transposed(const float* from, Index from_step, Index depth, float* to) {
    const Index blocked = Width % 4 == 0 ? depth / 4 * 4 : 0;
    for (int j = 0; j + 4 <= Width; j += 4) {
        for (Index i = 0; i < blocked; i += 4) {
            Floats<4> pairs[4];
            for (int half = 0; half < 4; half += 2) {
                const Floats<4> upper = load<4>(from + (j + half) * from_step + i);
                const Floats<4> lower = load<4>(from + (j + half + 1) * from_step + i);
                pairs[half] = Floats<4>{upper[0], lower[0], upper[1], lower[1]};
                pairs[half + 1] = Floats<4>{upper[2], lower[2], upper[3], lower[3]};
            }
            for (Index half = 0; half < 2; ++half) {
                const Floats<4> left = pairs[half];
                const Floats<4> right = pairs[half + 2];
                store(Floats<4>{left[0], left[1], right[0], right[1]}, to + (i + 2 * half) * Width + j);
                store(Floats<4>{left[2], left[3], right[2], right[3]}, to + (i + 2 * half + 1) * Width + j);
            }
        }
    }
    for (Index i = blocked; i < depth; ++i) {
        for (int j = 0; j < Width; ++j) to[i * Width + j] = from[j * from_step + i];
    }
}

/// Takes as many whole strips as fit from column `first` on, and leaves the rest to narrower ones.
template <int Across, int Lanes>
void multiply_columns(const Product& p, const float* a, const float* b, float* out, Index first) {
    constexpr int width = Across * Lanes;
    // The rows of a wide b lie a page or more apart and would evict each other, so they are copied together.
    const bool copied = p.b_transposed || p.columns > 256;
    const bool past_caches = copied && p.inner * p.columns > Index{1} << 17;
    const Index last = p.columns - p.skipped_after;
    const Index end = first + (last - first) / width * width;
    const auto corner = [&](Index k, Index column) {
        return b + (p.b_transposed ? column * p.inner + k : k * p.columns + column);
    };
    const auto depth_from = [&](Index k) { return p.inner - k < strip_depth ? p.inner - k : strip_depth; };
    const auto upcoming = [&](Index k, Index column) {
        if (!past_caches || k >= p.inner) return Upcoming{};
        return p.b_transposed ? Upcoming{corner(k, column), width, p.inner, depth_from(k)}
                              : Upcoming{corner(k, column), depth_from(k), p.columns, width};
    };
    alignas(64) float copy[strip_depth * width];
    for (Index k = 0; k < p.inner; k += strip_depth) {
        const Index depth = depth_from(k);
        for (Index column = first; column < end; column += width) {
            const float* const strip = corner(k, column);
            if (p.b_transposed) copy_transposed<width>(strip, p.inner, depth, copy);
            for (Index i = 0; copied && !p.b_transposed && i < depth; ++i)
                __builtin_memcpy(copy + i * width, strip + i * p.columns, width * sizeof(float));
            multiply_strip<Across, Lanes>(
                {.depth = depth,
                 .a = a + (p.a_transposed ? k * p.rows : k),
                 .a_row_step = p.a_transposed ? 1 : p.inner,
                 .a_inner_step = p.a_transposed ? p.rows : 1,
                 .b = copied ? copy : strip,
                 .b_step = copied ? width : p.columns,
                 .out = out + column,
                 .out_step = p.columns,
                 .accumulate = p.accumulate || k > 0},
                p.rows, column + width < end ? upcoming(k, column + width) : upcoming(k + strip_depth, first));
        }
    }
    if constexpr (width > 1) {
        constexpr int narrower = Across > 1 ? Lanes : Lanes > 4 ? Lanes / 2 : 1;
        if (end < last) multiply_columns<1, narrower>(p, a, b, out, end);
    }
}

/// Memory gives up several streams faster than one.
constexpr Index row_streams = 4;

/// Adds the dot products of `a` with rows of b that lie `apart` from each other. Each is summed as dot() does it.
void add_dots(Index inner, const float* a, const float* b, Index apart, float* out) {
    Floats<sum_lanes> lanes[row_streams] = {};
    Index k = 0;
    for (; k + sum_lanes <= inner; k += sum_lanes) {
        for (Index i = 0; i < row_streams; ++i)
            lanes[i] += load<sum_lanes>(a + k) * load<sum_lanes>(b + i * apart * inner + k);
    }
    for (Index i = 0; i < row_streams; ++i) {
        float sum = sum_of_lanes(lanes[i]);
        for (Index rest = k; rest < inner; ++rest) sum += a[rest] * b[i * apart * inner + rest];
        out[i * apart] += sum;
    }
}

/// Adds neighbouring rows of b, each times its number of `a`, in their order.
void add_rows(Index count, const float* a, const float* b, Index b_step, float* __restrict out) {
    for (Index column = 0; column < count; ++column) {
        float sum = out[column];
        for (Index i = 0; i < row_streams; ++i) sum += a[i] * b[i * b_step + column];
        out[column] = sum;
    }
}

/// One row times a large matrix is as fast as the matrix can be read, so it is read once, along its rows.
void multiply_row(const Product& p, const float* a, const float* b, float* out) {
    const Index first = p.skipped_before;
    const Index end = p.columns - p.skipped_after;
    if (!p.accumulate) __builtin_memset(out + first, 0, (end - first) * sizeof(float));
    if (p.b_transposed) {
        const Index apart = (end - first) / row_streams;
        for (Index column = first; column < first + apart; ++column)
            add_dots(p.inner, a, b + column * p.inner, apart, out + column);
        for (Index column = first + row_streams * apart; column < end; ++column)
            out[column] += dot(p.inner, a, b + column * p.inner);
    } else {
        Index k = 0;
        for (; k + row_streams <= p.inner; k += row_streams)
            add_rows(end - first, a + k, b + k * p.columns + first, p.columns, out + first);
        for (; k < p.inner; ++k) add(end - first, a[k], b + k * p.columns + first, out + first);
    }
}

}  // namespace

void multiply(const Product& product, const float* a, const float* b, float* out) {
    constexpr Index large = Index{1} << 14;
    // The tiles are tuned for AVX and SIMD128. Other processors get Eigen's, wherever its set-up is worth it.
    if (widest == 4 && !is_simd128 && product.rows * product.inner * product.columns > large)
        return multiply_with_eigen(product, a, b, out);
    if (product.rows == 1 && product.inner * product.columns > large) return multiply_row(product, a, b, out);
    const Index first = product.skipped_before;
    // Attention makes thousands of products that are one narrow strip each.
    if (product.columns < 2 * sum_lanes) return multiply_columns<1, sum_lanes>(product, a, b, out, first);
    multiply_columns<2, widest>(product, a, b, out, first);
}

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
// NOLINTEND(*-avoid-c-arrays)
