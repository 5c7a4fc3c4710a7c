#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "engine/base/steps.h"

namespace blockscope {

struct HttpSettings {
    /// How long a server may send nothing.
    Index silent_seconds = 120;
    /// The certificates to trust. Empty for the system's, which Windows always uses.
    std::string certificate_file;
    std::string certificate_folder;
};

struct HttpReply {
    /// Of the last answer that was asked for.
    Index status = 0;
    /// By lower-case name. Hugging Face's own, which start with "x-", are kept from redirects too.
    std::map<std::string, std::string> headers;

    /// Empty if absent.
    std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
    /// Takes in a header, or the status line that starts another answer.
    void read_line(std::string_view line);
};

struct HttpRequest {
    std::string url;
    /// Asks for the bytes from here on. The server may send them all instead.
    Index from = 0;
    /// Takes the body of a successful answer, and may throw. Without it, only the headers are asked for.
    std::function<void(const HttpReply&, std::string_view bytes)> receive;
    /// In lower case. An answer with this header is the last, even if it is a redirect.
    std::string final_header;
};

/// Throws an InputError if the connection fails or breaks.
Steps<HttpReply> http_fetch(const HttpSettings& settings, const HttpRequest& request);

// For the platforms' own http.cpp.

constexpr int most_redirects = 10;
constexpr int seconds_to_connect = 20;
/// A proxy could not reach a mirror on this computer.
inline bool skips_proxy(const HttpRequest& request) {
    return request.url.starts_with("http://127.0.0.1:");
}
[[noreturn]] void refuse_transfer(const HttpRequest& request, const HttpReply& so_far, std::string_view cause);

}  // namespace blockscope
