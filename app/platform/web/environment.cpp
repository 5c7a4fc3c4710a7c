#include "app/platform/environment.h"

#include "app/platform/web/page.h"

namespace blockscope {

std::optional<std::string> environment_variable(const std::string& name) {
    const JsValue value = page_part("environment")[name];
    return value.isString() ? std::optional(value.as<std::string>()) : std::nullopt;
}

void set_environment_variable(const char* name, const char* value) {
    page_part("environment").set(name, std::string(value));
}

const char* home_variable() {
    return "HOME";
}

Path user_data_folder() {
    return home_folder() / "blockscope";
}

}  // namespace blockscope
