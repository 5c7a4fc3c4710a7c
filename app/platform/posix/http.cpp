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
    const std::string_view line(bytes, size);
    transfer.reply.read_line(line);
    const std::string& final_header = transfer.request.final_header;
    transfer.has_final_answer =
        trimmed(line).empty() && !final_header.empty() && transfer.reply.headers.contains(final_header);
    return transfer.has_final_answer ? 0 : size;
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
    set(CURLOPT_MAXREDIRS, long{most_redirects});
#if LIBCURL_VERSION_NUM >= 0x075500
    set(CURLOPT_PROTOCOLS_STR, request.url.starts_with("https:") ? "https" : "http,https");
#else
    set(CURLOPT_PROTOCOLS,
        long{request.url.starts_with("https:") ? CURLPROTO_HTTPS : CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    if (skips_proxy(request)) set(CURLOPT_NOPROXY, "127.0.0.1");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, long{seconds_to_connect});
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
    refuse_transfer(request, transfer.reply, detail[0] != '\0' ? detail.data() : curl_easy_strerror(result));
}

}  // namespace blockscope
