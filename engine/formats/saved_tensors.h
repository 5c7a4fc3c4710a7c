#pragma once

#include "engine/base/byte_source.h"
#include "engine/formats/saved_array.h"

namespace blockscope {

namespace limits {
/// Of a learner's file, both as it is and unpacked.
constexpr Index saved_tensor_bytes = Index{128} << 20;
constexpr Index saved_tensors = 4096;
}  // namespace limits

/// The tensors of a learner's file: one or more, under distinct names.
struct SavedTensors {
    /// What messages call the file.
    std::string file;
    std::vector<SavedArray> arrays;
};

/// Reads .safetensors or .npz, whatever the file's name. Throws an InputError that says what else it is.
Steps<SavedTensors> read_saved_tensors(ByteSource source);
/// The bytes must outlive the steps.
Steps<SavedTensors> read_saved_tensors(std::string name, std::string_view bytes);

/// A .safetensors file of float32 numbers.
std::string saved_tensors_file(const std::vector<SavedArray>& arrays);

}  // namespace blockscope
