#pragma once

#include <optional>
#include <string>

#include "app/platform/path.h"

namespace blockscope {

std::optional<std::string> environment_variable(const std::string& name);

/// For this process and the libraries that it loads.
void set_environment_variable(const char* name, const char* value);

/// Empty if there is none.
Path home_folder();

/// Blockscope's own folder, which may not exist yet. Empty if there is no home.
Path user_data_folder();

/// Makes a write past the user's limit on file size fail as on a full disk. By default it ends the process.
void fail_writes_past_size_limit();

}  // namespace blockscope
