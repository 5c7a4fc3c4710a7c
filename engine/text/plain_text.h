#pragma once

#include <string>
#include <string_view>

#include "engine/base/byte_source.h"
#include "engine/base/limits.h"

namespace blockscope {

// Each of these throws an InputError that names the file and the cause.

/// The one way to read a user's text. Takes UTF-8, with or without a byte order mark and with any line ends, and
/// gives it with LF and no mark. `name` is for messages.
std::string decode_text(std::string_view bytes, std::string_view name);

void refuse_large_text(std::string_view name, Index size, Index max_bytes = limits::text_file_bytes);

/// Both of those.
std::string read_text(const ByteSource& file, Index max_bytes = limits::text_file_bytes);

}  // namespace blockscope
