#pragma once

#include "engine/formats/saved_array.h"
#include "engine/model/tensor.h"

namespace blockscope {

/// How far a learner's tensor is from one of ours. Masked scores are passed over.
struct CheckGap {
    /// The largest difference, and where it is.
    double largest = 0;
    Cell at;
    /// Whether any cell is further off than rounding explains.
    bool differs = false;
};

/// What a cell may be off by, as a share of the largest number in its row, or of the tensor's root mean square if that
/// is more.
double tolerance_of(Precision precision);

/// The two have one shape. `mask` has it too, and its masked cells are also passed over.
CheckGap gap_between(const Tensor& theirs, const Tensor& ours, const Tensor& mask, Precision precision);

bool is_masked_score(float value);

}  // namespace blockscope
