#include "app/platform/environment.h"

#include <cstdlib>

namespace blockscope {

std::optional<std::string> environment_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void set_environment_variable(const char* name, const char* value) {
    ::setenv(name, value, 1);
}

const char* home_variable() {
    return "HOME";
}

Path user_data_folder() {
    // The XDG specification has relative paths ignored.
    if (const Path data = environment_variable("XDG_DATA_HOME").value_or(""); data.is_absolute())
        return data / "blockscope";
    return home_folder().empty() ? Path() : home_folder() / ".local/share/blockscope";
}

}  // namespace blockscope
