#include "app/platform/environment.h"

#include <cstdlib>

#include "app/platform/windows/win32.h"

namespace blockscope {

std::optional<std::string> environment_variable(const std::string& name) {
    const wchar_t* value = _wgetenv(to_wide(name).c_str());
    return value == nullptr ? std::nullopt : std::optional(from_wide(value));
}

void set_environment_variable(const char* name, const char* value) {
    _wputenv_s(to_wide(name).c_str(), to_wide(value).c_str());
}

const char* home_variable() {
    return "USERPROFILE";
}

Path user_data_folder() {
    const Path data = environment_variable("APPDATA").value_or("");
    return data.is_absolute() ? data / "Blockscope" : Path();
}

}  // namespace blockscope
