#include "app/platform/http.h"

#include <memory>

#include "app/platform/web/page.h"

namespace blockscope {

Steps<HttpReply> http_fetch(const HttpSettings& settings, const HttpRequest& request) {
    JsValue transfer = page_part("network").call<JsValue>("fetch", request.url, static_cast<bool>(request.receive),
                                                          static_cast<double>(request.from),
                                                          static_cast<double>(settings.silent_seconds));
    const auto abort = [](JsValue* begun) { begun->call<void>("abort"); };
    const std::unique_ptr<JsValue, decltype(abort)> owner(&transfer, abort);
    HttpReply reply;
    for (;;) {
        if (reply.status == 0) {
            for (const std::string& line : emscripten::vecFromJSArray<std::string>(transfer["head"]))
                reply.read_line(line);
        }
        const JsValue piece = transfer.call<JsValue>("take");
        if (!piece.isUndefined()) {
            request.receive(reply, piece.as<std::string>());
            co_await Pause();
        } else if (transfer["failure"].isString()) {
            refuse_transfer(request, reply, transfer["failure"].as<std::string>());
        } else if (transfer["done"].as<bool>()) {
            co_return reply;
        } else {
            co_await Idle();
        }
    }
}

}  // namespace blockscope
