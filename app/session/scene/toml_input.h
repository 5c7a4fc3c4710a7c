#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

#include "app/session/scene/scene.h"

namespace blockscope {

/// Where a piece of TOML stands, for messages: its file, and the line of that file on which it begins.
struct TomlSource {
    std::string file;
    Index first_line = 1;

    /// "scene.toml, line 3: message"
    InputError error(const toml::source_region& region, std::string_view message, std::vector<Fix> fixes = {}) const;
};

/// Throws an InputError with the file, the line and the likely cause.
toml::table parse_toml(std::string_view text, const TomlSource& source);

/// A path from a TOML file, with / for its backslashes. Throws an InputError if it names a drive outside Windows, or if
/// a backslash was read as an escape, as in "runs\new".
std::string path_as_meant(std::string written);

/// Reads a table of settings, checking each key and value. A list stands for its items with commas between, or
/// semicolons where the setting takes those.
Changes changes_from(const toml::table& table, const TomlSource& source);

}  // namespace blockscope
