#include "engine/kernels/loops/loops.h"

// NOLINTBEGIN(*-avoid-c-arrays): see loops.h
namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD {
namespace {

constexpr Index half_bytes = sizeof(Half);
typedef Half EightHalves __attribute__((vector_size(8 * sizeof(Half))));  // NOLINT(modernize-use-using)

/// Turns 8 outputs × 8 inputs, whose rows are `row_bytes` apart, into 8 lines of a panel.
void pack_square(const char* from, Index row_bytes, Half* to) {
    EightHalves rows[8];
    for (int i = 0; i < 8; ++i) __builtin_memcpy(&rows[i], from + i * row_bytes, sizeof(EightHalves));
    // Three perfect shuffles of 64 numbers swap the two digits of their place, written in base 8.
    for (int round = 0; round < 3; ++round) {
        EightHalves dealt[8];
        for (int i = 0; i < 4; ++i) {
            dealt[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            dealt[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (int i = 0; i < 8; ++i) rows[i] = dealt[i];
    }
    for (int i = 0; i < 8; ++i) __builtin_memcpy(to + i * panel_width, &rows[i], sizeof(EightHalves));
}

}  // namespace

bool are_finite(Index count, Half exponent, const char* halves) {
    Half largest = 0;
    for (Index i = 0; i < count; ++i) {
        Half half = 0;
        __builtin_memcpy(&half, halves + i * half_bytes, half_bytes);
        half &= exponent;
        largest = half > largest ? half : largest;
    }
    return largest != exponent;
}

void pack_outputs(Index inputs, Range outputs, const char* halves, Half* panels) {
    const Index row_bytes = inputs * half_bytes;
    for (Index done = 0; done < outputs.size;) {
        const Index output = outputs.first + done;
        const char* from = halves + done * row_bytes;
        Half* to = panels + output / panel_width * panel_width * inputs + output % panel_width;
        const Index rows = output % 8 == 0 && done + 8 <= outputs.size ? 8 : 1;
        Index k = 0;
        for (; rows == 8 && k + 8 <= inputs; k += 8)
            pack_square(from + k * half_bytes, row_bytes, to + k * panel_width);
        for (; k < inputs; ++k) {
            for (Index i = 0; i < rows; ++i)
                __builtin_memcpy(to + k * panel_width + i, from + i * row_bytes + k * half_bytes, half_bytes);
        }
        done += rows;
    }
}

}  // namespace blockscope::kernels::BLOCKSCOPE_KERNEL_BUILD
// NOLINTEND(*-avoid-c-arrays)
