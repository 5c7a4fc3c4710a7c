#pragma once

#include "engine/formats/saved_array.h"

namespace blockscope {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// One array in NumPy's format, versions 1 to 3, in either byte order and either order of axes. It is left unnamed.
/// `label` is what messages call it. Throws an InputError for anything but floating-point numbers.
Steps<SavedArray> read_npy(std::string_view bytes, std::string label);

}  // namespace blockscope
