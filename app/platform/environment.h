#pragma once

#include <optional>
#include <string>

#include "app/platform/path.h"

namespace blockscope {

std::optional<std::string> environment_variable(const std::string& name);

/// For this process and the libraries that it loads.
void set_environment_variable(const char* name, const char* value);

/// The variable that names the home folder.
const char* home_variable();

/// Empty if there is none.
inline Path home_folder() {
    const Path home = environment_variable(home_variable()).value_or("");
    return home.is_absolute() ? home : Path();
}

/// Blockscope's own folder, which may not exist yet. Empty if there is no home.
Path user_data_folder();

}  // namespace blockscope
