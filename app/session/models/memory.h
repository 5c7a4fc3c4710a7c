#pragma once

#include <string_view>

#include "engine/base/index.h"

namespace blockscope {

/// Throws an InputError if the platform knows that it cannot give this many bytes. `what` begins the message, and
/// `remedy` ends it.
void require_memory(Index bytes, std::string_view what, std::string_view remedy);

}  // namespace blockscope
