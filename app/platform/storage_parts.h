#pragma once

#include <system_error>

#include "app/platform/path.h"

namespace blockscope {

// What the platforms' own storage.cpp and folders.cpp share. Each refusal throws an InputError.

[[noreturn]] void refuse_read(const Path& path, const std::error_code& error);
[[noreturn]] void refuse_write(const Path& path, const std::error_code& error);
[[noreturn]] void refuse_folder(const Path& folder, const std::error_code& error);
/// `fault` follows the file's name.
[[noreturn]] void refuse_file(const Path& path, std::string_view fault);

namespace file_fault {
constexpr std::string_view folder = "is a folder, not a file";
constexpr std::string_view device = "is a pipe or device, not a file";
constexpr std::string_view shrunk = "became shorter while it was being read";
constexpr std::string_view being_written = "is already being written, perhaps by another window";
constexpr std::string_view locked = "is locked by another window";
}  // namespace file_fault

/// The same target always has the same names, so each save clears away what a killed one left.
Path staging_name(const Path& target, int attempt);

}  // namespace blockscope
