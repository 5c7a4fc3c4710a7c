#include "app/platform/abilities.h"

namespace blockscope {

bool keeps_files() {
    return true;
}

bool follows_opened_files() {
    return true;
}

bool confirms_saves() {
    return true;
}

bool saves_folders() {
    return true;
}

bool has_command_keys() {
    return true;
}

bool sees_redirects() {
    return true;
}

std::optional<Index> free_memory() {
    return std::nullopt;
}

}  // namespace blockscope
