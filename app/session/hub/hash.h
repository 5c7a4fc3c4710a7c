#pragma once

#include <string>
#include <string_view>

#include "engine/base/byte_source.h"
#include "engine/base/steps.h"

namespace blockscope {

// The hub names a large file by its SHA-256, and a small one by the SHA-1 that git gives it. Both are in lower-case
// hex.

bool is_hub_hash(std::string_view tag);

/// The file's hash of the same kind as `tag`.
Steps<std::string> hub_hash_like(std::string_view tag, const ByteSource& file);

}  // namespace blockscope
