#pragma once

#include "app/platform/assets.h"

namespace blockscope {

/// Compiled into the program: "icon", a PNG file, and "licences", the text of its own and of all that it contains.
std::span<const Asset> packaged_files();

}  // namespace blockscope
