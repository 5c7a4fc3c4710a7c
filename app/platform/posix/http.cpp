#include "app/platform/http.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <exception>
#include <memory>

#include "engine/base/text.h"

namespace blockscope {
namespace {

struct Transfer {
    const HttpRequest& request;
    HttpReply reply;
    /// An exception may not pass through libcurl, so it waits here.
    std::exception_ptr failure;
    bool has_final_answer = false;
};

std::size_t on_http_header(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    Transfer& transfer = *static_cast<Transfer*>(context);
    HttpReply& reply = transfer.reply;
    const std::string_view line(bytes, size);
    if (line.starts_with("HTTP/")) {
        const std::vector<std::string_view> words = split(line, " ");
        reply.status = words.size() > 1 ? parse_integer(words[1]).value_or(0) : 0;
        std::erase_if(reply.headers, [](const auto& header) { return !header.first.starts_with("x-"); });
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
        reply.headers.emplace(lower_case(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    } else if (const std::string& final_header = transfer.request.final_header;
               trimmed(line).empty() && !final_header.empty() && reply.headers.contains(final_header)) {
        transfer.has_final_answer = true;
        return 0;
    }
    return size;
}

std::size_t on_http_body(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    Transfer& transfer = *static_cast<Transfer*>(context);
    try {
        if (transfer.reply.status / 100 == 2) transfer.request.receive(transfer.reply, {bytes, size});
        return size;
    } catch (...) {
        transfer.failure = std::current_exception();
        return 0;
    }
}

/// As curl_easy_perform(), a few milliseconds at a time.
Steps<CURLcode> perform(CURL* curl) {
    const auto clean_up = [curl](CURLM* done) {
        curl_multi_remove_handle(done, curl);
        curl_multi_cleanup(done);
    };
    const std::unique_ptr<CURLM, decltype(clean_up)> multi(curl_multi_init(), clean_up);
    if (!multi || curl_multi_add_handle(multi.get(), curl) != CURLM_OK) co_return CURLE_FAILED_INIT;
    for (int count = 0; curl_multi_perform(multi.get(), &count) == CURLM_OK;) {
        if (const CURLMsg* ended = curl_multi_info_read(multi.get(), &count)) co_return ended->data.result;
        curl_multi_poll(multi.get(), nullptr, 0, 5, nullptr);
        co_await Pause();
    }
    co_return CURLE_FAILED_INIT;
}

}  // namespace

Steps<HttpReply> http_fetch(const HttpSettings& settings, const HttpRequest& request) {
    Transfer transfer{request};
    std::array<char, CURL_ERROR_SIZE> detail{};
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
    if (!curl) throw InputError("Nothing can be downloaded: libcurl does not start.");
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };

    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_USERAGENT, "blockscope");
    set(CURLOPT_NOBODY, request.receive ? 0L : 1L);
    if (request.from > 0) set(CURLOPT_RANGE, fmt::format("{}-", request.from).c_str());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
#if LIBCURL_VERSION_NUM >= 0x075500
    set(CURLOPT_PROTOCOLS_STR, request.url.starts_with("https:") ? "https" : "http,https");
#else
    set(CURLOPT_PROTOCOLS,
        long{request.url.starts_with("https:") ? CURLPROTO_HTTPS : CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    // A proxy could not reach a mirror on this computer.
    if (request.url.starts_with("http://127.0.0.1:")) set(CURLOPT_NOPROXY, "127.0.0.1");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 20L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(settings.silent_seconds));
    if (!settings.certificate_file.empty()) set(CURLOPT_CAINFO, settings.certificate_file.c_str());
    if (!settings.certificate_folder.empty()) set(CURLOPT_CAPATH, settings.certificate_folder.c_str());
    set(CURLOPT_ERRORBUFFER, detail.data());
    set(CURLOPT_HEADERFUNCTION, on_http_header);
    set(CURLOPT_WRITEFUNCTION, on_http_body);
    for (const CURLoption option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA}) set(option, &transfer);

    const CURLcode result = co_await perform(curl.get());
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    if (result == CURLE_OK || transfer.has_final_answer) co_return transfer.reply;
    const std::string_view cause = detail[0] != '\0' ? detail.data() : curl_easy_strerror(result);
    if (request.receive && transfer.reply.status / 100 == 2) {
        throw InputError(fmt::format("The download of {} broke off: {}. Try again to resume it.", request.url, cause));
    }
    throw InputError(fmt::format("{} cannot be reached: {}. Check the connection and try again.", request.url, cause));
}

}  // namespace blockscope
