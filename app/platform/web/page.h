#pragma once

#include <emscripten/val.h>

#include <string>

#include "app/platform/folders.h"

namespace blockscope {

using JsValue = emscripten::val;

/// A part of the page's own script, as app/shell/web/script/main.js names them.
inline JsValue page_part(const char* name) {
    return JsValue::module_property("page")[name];
}

/// What the page's disk calls this path: whole, with no dots and no slash at the end.
inline std::string disk_name(const Path& path) {
    const Path whole = absolute(path).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).string();
}

/// The page's disk answers a change with one of these words, or with nothing if it was made.
inline std::error_code disk_error(const std::string& answer) {
    if (answer.empty()) return {};
    return std::make_error_code(answer == "missing"  ? std::errc::no_such_file_or_directory
                                : answer == "folder" ? std::errc::is_a_directory
                                : answer == "file"   ? std::errc::not_a_directory
                                                     : std::errc::directory_not_empty);
}

template <class... Arguments>
std::error_code change_disk(const char* method, const Path& path, const Arguments&... arguments) {
    return disk_error(page_part("disk").call<std::string>(method, disk_name(path), arguments...));
}

}  // namespace blockscope
