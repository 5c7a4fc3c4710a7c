#include "app/platform/clipboard.h"

#include "app/platform/web/page.h"

namespace blockscope {

std::optional<std::string> clipboard_text() {
    const JsValue text = page_part("clipboard").call<JsValue>("take");
    return text.isString() ? std::optional(text.as<std::string>()) : std::nullopt;
}

void set_clipboard_text(const std::string& text) {
    page_part("clipboard").call<void>("put", text);
}

}  // namespace blockscope
