#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "engine/kernels/loops/tiles.h"

// NOLINTBEGIN(*-avoid-c-arrays): see loops.h
namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {
namespace {

/// A register of floats from finite halves. The intrinsics are always inlined, so no other build can get their code.
template <HalfType Type>
Floats<widest> load_halves(const Half* from) {
#if defined(__AVX512F__)
    // The masked forms, because GCC 12 warns of an undefined register inside the plain ones.
    constexpr __mmask16 all = 0xFFFF;
    const __m256i halves = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    if (Type == HalfType::F16) return _mm512_maskz_cvtph_ps(all, halves);
    return _mm512_castsi512_ps(_mm512_maskz_slli_epi32(all, _mm512_maskz_cvtepu16_epi32(all, halves), 16));
#elif defined(__AVX2__)
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    if (Type == HalfType::F16) return _mm256_cvtph_ps(halves);
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(halves), 16));
#else
    typedef Half Halves __attribute__((vector_size(8)));           // NOLINT(modernize-use-using)
    typedef std::uint32_t Words __attribute__((vector_size(16)));  // NOLINT(modernize-use-using)
    Halves halves;
    __builtin_memcpy(&halves, from, sizeof halves);
    const Words words = __builtin_convertvector(halves, Words);
    if (Type == HalfType::BF16) return __builtin_bit_cast(Floats<4>, words << 16U);
    // As in widen().
    return __builtin_bit_cast(Floats<4>, (words & 0x8000U) << 16U | (words & 0x7FFFU) << 13U) * 0x1p112F;
#endif
}

/// Adds `depth` lines of a panel, each times its number of `a`, to a panel's width of sums.
template <HalfType Type>
void add_lines(Index depth, const float* a, const Half* lines, float* totals) {
    constexpr int across = panel_width / widest;
    Floats<widest> sums[across];
    for (int i = 0; i < across; ++i) sums[i] = load<widest>(totals + i * widest);
    for (Index k = 0; k < depth; ++k, lines += panel_width) {
#pragma GCC unroll 8
        for (int i = 0; i < across; ++i) sums[i] += a[k] * load_halves<Type>(lines + i * widest);
    }
    for (int i = 0; i < across; ++i) store(sums[i], totals + i * widest);
}

/// One row's product waits on memory, which gives up several streams nearly twice as fast as one. So the panels are
/// dealt into runs, and a few lines are taken from each run in turn.
template <HalfType Type>
void multiply_streamed(const Product& p, const float* a, const Half* panels, float* out) {
    constexpr Index most_streams = 6;
    constexpr Index lines = 4;
    const Index end = p.columns - p.skipped_after;
    const Index run_width = ((end - p.skipped_before - 1) / (most_streams * panel_width) + 1) * panel_width;
    for (Index first = p.skipped_before; first < p.skipped_before + run_width; first += panel_width) {
        const Index streams = (end - first + run_width - 1) / run_width;
        const auto bytes_from = [&](Index column) {
            return (end - column < panel_width ? end - column : panel_width) * sizeof(float);
        };
        alignas(64) float totals[most_streams][panel_width] = {};
        for (Index i = 0; p.accumulate && i < streams; ++i)
            __builtin_memcpy(totals[i], out + first + i * run_width, bytes_from(first + i * run_width));
        const auto add_to_each = [&](Index k, Index depth) {
            for (Index i = 0; i < streams; ++i)
                add_lines<Type>(depth, a + k, panels + (first + i * run_width) * p.inner + k * panel_width, totals[i]);
        };
        Index k = 0;
        for (; k + lines <= p.inner; k += lines) add_to_each(k, lines);
        add_to_each(k, p.inner - k);
        for (Index i = 0; i < streams; ++i)
            __builtin_memcpy(out + first + i * run_width, totals[i], bytes_from(first + i * run_width));
    }
}

/// Many rows share the work of widening: each strip is made floats once, in the fastest cache.
template <HalfType Type>
void multiply_widened(const Product& p, Index rows, const float* a, const Half* panels, float* out) {
    constexpr Index width = 2 * widest;
    // A narrower strip can be deeper, which spares loads and stores of the result.
    constexpr Index most_depth = widest == 16 ? strip_depth : strip_depth * 3 / 2;
    const Index end = p.columns - p.skipped_after;
    const auto corner = [&](Index k, Index column) {
        return panels + (column / panel_width * p.inner + k) * panel_width + column % panel_width;
    };
    const auto depth_from = [&](Index k) { return p.inner - k < most_depth ? p.inner - k : most_depth; };
    const auto upcoming = [&](Index k, Index column) {
        if (k >= p.inner || column % panel_width != 0) return Upcoming{};
        return Upcoming{reinterpret_cast<const float*>(corner(k, column)), depth_from(k), panel_width / 2, 1};
    };
    alignas(64) float copy[most_depth * width];
    for (Index k = 0; k < p.inner; k += most_depth) {
        for (Index column = p.skipped_before; column < end; column += width) {
            Strip strip{depth_from(k), a + k, p.inner, 1, copy, width, out + column, p.columns, p.accumulate || k > 0};
            const Half* from = corner(k, column);
            for (Index i = 0; i < strip.depth; ++i, from += panel_width) {
                store(load_halves<Type>(from), copy + i * width);
                store(load_halves<Type>(from + widest), copy + i * width + widest);
            }
            if (column + width > end) {
                for (Index i = column; i < end; ++i, ++strip.b, ++strip.out) multiply_strip<1, 1>(strip, rows, {});
                break;
            }
            multiply_strip<2, widest>(
                strip, rows,
                column + width < end ? upcoming(k, column + width) : upcoming(k + most_depth, p.skipped_before));
        }
    }
}

/// One row times a matrix whose panels are cut from the inner axis, so that each line adds to one column of the result.
template <HalfType Type>
void multiply_across_panels(const Product& p, const float* a, const Half* panels, float* out) {
    constexpr Index most_lines = 128;
    const Index end = p.columns - p.skipped_after;
    for (Index first = p.skipped_before; first < end; first += most_lines) {
        const Index lines = end - first < most_lines ? end - first : most_lines;
        Floats<widest> sums[most_lines] = {};
        for (Index k = 0; k < p.inner; k += panel_width) {
            float factors[panel_width] = {};
            __builtin_memcpy(factors, a + k, (p.inner - k < panel_width ? p.inner - k : panel_width) * sizeof(float));
            const Half* line = panels + k * p.columns + first * panel_width;
            for (Index i = 0; i < lines; ++i, line += panel_width) {
                Floats<widest> sum{};
                for (Index j = 0; j < panel_width; j += widest)
                    sum += load<widest>(factors + j) * load_halves<Type>(line + j);
                sums[i] += sum;
            }
        }
        for (Index i = 0; i < lines; ++i) {
            float total = 0;
            for (int lane = 0; lane < widest; ++lane) total += sums[i][lane];
            out[first + i] = p.accumulate ? out[first + i] + total : total;
        }
    }
}

template <HalfType Type>
void multiply_panels(const Product& p, const float* a, const Half* panels, float* out) {
    if (p.b_transposed) {
        for (Index row = 0; row < p.rows; ++row)
            multiply_across_panels<Type>(p, a + row * p.inner, panels, out + row * p.columns);
        return;
    }
    if (p.rows == 1) return multiply_streamed<Type>(p, a, panels, out);
    // With a strip's depth, this many rows of a stay in the second cache.
    constexpr Index rows_at_once = 288;
    for (Index row = 0; row < p.rows; row += rows_at_once) {
        multiply_widened<Type>(p, p.rows - row < rows_at_once ? p.rows - row : rows_at_once, a + row * p.inner, panels,
                               out + row * p.columns);
    }
}

}  // namespace

void multiply_halves(const Product& product, const float* a, HalfType type, const Half* panels, float* out) {
    if (type == HalfType::F16) return multiply_panels<HalfType::F16>(product, a, panels, out);
    multiply_panels<HalfType::BF16>(product, a, panels, out);
}

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
// NOLINTEND(*-avoid-c-arrays)
