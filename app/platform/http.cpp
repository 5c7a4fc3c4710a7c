#include "app/platform/http.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace blockscope {

void HttpReply::read_line(std::string_view line) {
    if (line.starts_with("HTTP/")) {
        const std::vector<std::string_view> words = split(line, " ");
        status = words.size() > 1 ? parse_integer(words[1]).value_or(0) : 0;
        std::erase_if(headers, [](const auto& header) { return !header.first.starts_with("x-"); });
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
        headers.emplace(lower_case(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    }
}

void refuse_transfer(const HttpRequest& request, const HttpReply& so_far, std::string_view cause) {
    if (request.receive && so_far.status / 100 == 2) {
        throw InputError(fmt::format("The download of {} broke off: {}. Try again to resume it.", request.url, cause));
    }
    throw InputError(fmt::format("{} cannot be reached: {}. Check the connection and try again.", request.url, cause));
}

}  // namespace blockscope
