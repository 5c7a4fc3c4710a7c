#pragma once

#include "app/platform/folders.h"
#include "app/platform/storage.h"
#include "engine/text/plain_text.h"

namespace blockscope {

// Each of these throws an InputError that names the file and the cause.

inline std::string read_text_file(const Path& path, Index max_bytes = limits::text_file_bytes) {
    return read_text(open_file(path), max_bytes);
}

/// A full disk or a kill leaves the earlier file whole. The folder must exist.
inline void write_file_atomically(const Path& path, std::string_view bytes) {
    StagedFile(path, bytes).commit();
}

}  // namespace blockscope
