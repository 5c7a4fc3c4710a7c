#include "app/platform/dialogs.h"

#include "app/platform/web/page.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Steps<std::optional<Path>> ask_browser(FileRequest request) {
    const JsValue files = page_part("files");
    // Where a download goes is for the browser to ask.
    if (request.saves()) co_return files.call<std::string>("unusedName", request.suggestion);
    const JsValue choice = files.call<JsValue>("choose", request.wants_folder(), joined(request.extensions, ","));
    while (!choice["done"].as<bool>()) co_await Idle();
    co_return choice["path"].isString() ? std::optional<Path>(choice["path"].as<std::string>()) : std::nullopt;
}

}  // namespace

SystemDialog system_dialog() {
    return ask_browser;
}

}  // namespace blockscope
