#pragma once

#include <memory>
#include <variant>

#include "engine/model/slice.h"

namespace blockscope {

struct Zeros {};
struct Constant {
    float value = 0;
};
/// Of what was there.
struct Multiple {
    float factor = 1;
};
/// Numbers taken from another run. The first of them goes to the cell `corner`.
struct Patch {
    std::shared_ptr<const Tensor> numbers;
    Cell corner;
};

/// What is put in place of a slice.
using Replacement = std::variant<Zeros, Constant, Multiple, Patch>;

/// Whether the two are sure to write the same bits.
bool same_replacement(const Replacement& a, const Replacement& b);

/// In every example of the batch. Whatever of the slice lies outside the tensor is ignored; a patch must cover the
/// rest.
void replace_slice(const MutableView& tensor, const Slice& slice, const Replacement& replacement);

}  // namespace blockscope
