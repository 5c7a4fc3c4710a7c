#pragma once

#include <span>
#include <vector>

#include "engine/base/half.h"
#include "engine/base/index.h"

/// The hot loops, on plain memory. Nothing here knows of tensors, ops or models.
namespace blockscope::kernels {

/// out[rows, columns] = a[rows, inner] · b[inner, columns], all row-major. A transposed operand is stored the other
/// way.
struct Product {
    Index rows = 0;
    Index inner = 0;
    Index columns = 0;
    bool a_transposed = false;
    bool b_transposed = false;
    /// Add to `out` instead of replacing it.
    bool accumulate = false;
    /// The columns of `out` that are left alone at either end, for other threads to compute.
    Index skipped_before = 0;
    Index skipped_after = 0;
};

/// y = (x − mean) / √(variance + epsilon) · gain, row by row. Unless `centred`, the mean is taken as 0.
struct NormRows {
    Index rows = 0;
    Index columns = 0;
    bool centred = false;
    float epsilon = 0;
    const float* x = nullptr;
    const float* gain = nullptr;
};

/// The loops as compiled for one instruction set. `dy` is the gradient of y; backward loops add to `dx` and the like.
struct Build {
    const char* name;
    void (*multiply)(const Product& product, const float* a, const float* b, float* out);
    /// The same with a finite b in panels, and `a` not transposed. `skipped_before` is a whole number of panels. A
    /// row's result does not depend on the other rows.
    void (*multiply_halves)(const Product& product, const float* a, HalfType type, const Half* panels, float* out);
    /// Whether none has all the bits of `exponent` set.
    bool (*are_finite)(Index count, Half exponent, const char* halves);
    /// Puts `halves`, which are [outputs.size, inputs], in their places in a matrix's panels.
    void (*pack_outputs)(Index inputs, Range outputs, const char* halves, Half* panels);
    /// to += scale · from
    void (*add)(Index count, float scale, const float* from, float* to);
    /// max(x, 0), or its square.
    void (*rectify)(Index count, bool squared, const float* x, float* y);
    void (*rectify_backward)(Index count, bool squared, const float* x, const float* dy, float* dx);
    void (*norm)(const NormRows& norm, float* y);
    void (*norm_backward)(const NormRows& norm, const float* dy, float* dx, float* dgain);
    /// Masked entries are −∞ and come out as exactly 0. `y` may be `x`.
    void (*softmax)(Index rows, Index columns, const float* x, float* y);
    void (*softmax_backward)(Index rows, Index columns, const float* y, const float* dy, float* dx);
    /// x · sigmoid(linear · x + cubic · x³), which is SiLU or the tanh form of GELU.
    void (*self_gate)(Index count, float linear, float cubic, const float* x, float* y);
};

/// The builds that this processor can run, slowest first.
std::vector<const Build*> usable_builds();
const Build& fastest();

inline void multiply(const Product& product, const float* a, const float* b, float* out) {
    fastest().multiply(product, a, b, out);
}

inline void add(Index count, const float* from, float* to, float scale = 1) {
    fastest().add(count, scale, from, to);
}

inline void softmax(std::span<const float> row, std::span<float> out) {
    fastest().softmax(1, std::ssize(row), row.data(), out.data());
}

}  // namespace blockscope::kernels
