#pragma once

#include <string_view>
#include <vector>

#include "app/session/runs/run.h"

namespace blockscope {

/// A tensor over the whole run: a row per token, with any heads side by side. A weight gives its own rows.
/// Throws an InputError that suggests the name that was meant.
std::vector<std::vector<float>> tensor_rows(const Run& run, std::string_view name);

}  // namespace blockscope
