#include "app/platform/abilities.h"

#include <malloc.h>

#include "app/platform/web/page.h"

namespace blockscope {

bool keeps_files() {
    return page_part("store")["keeps"].as<bool>();
}

bool follows_opened_files() {
    return false;
}

bool confirms_saves() {
    return false;
}

bool saves_folders() {
    return false;
}

bool has_command_keys() {
    return false;
}

bool sees_redirects() {
    return false;
}

std::optional<Index> free_memory() {
    // WebAssembly addresses 4 GiB. Only some browsers say how much the computer has, of which they need a part.
    const JsValue installed = JsValue::global("navigator")["deviceMemory"];
    const double gibibytes = std::min(3.75, installed.isNumber() ? 0.6 * installed.as<double>() : 3.75);
    return std::max<Index>(0, static_cast<Index>(gibibytes * 0x1p30) - static_cast<Index>(mallinfo().uordblks));
}

}  // namespace blockscope
