#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/base/index.h"
#include "engine/base/limits.h"

namespace blockscope {

// Each of these throws an InputError that names the file and the cause.

/// The one way to read a user's text. Takes UTF-8, with or without a byte order mark and with any line ends, and
/// gives it with LF and no mark.
std::string read_text_file(const std::filesystem::path& path, Index max_bytes = limits::text_file_bytes);

/// What read_text_file() checks before it reads. A file that is missing passes.
void refuse_large_text_file(const std::filesystem::path& path, Index max_bytes = limits::text_file_bytes);

/// As read_text_file(), for bytes already in memory; `name` is for messages.
std::string decode_text(std::string_view bytes, std::string_view name);

/// A full disk or a kill leaves the earlier file whole. The folder must exist.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Makes the folder and its parents, unless they exist.
void make_folder(const std::filesystem::path& folder);

}  // namespace blockscope
