#include "app/platform/http.h"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "app/platform/windows/win32.h"
#include "engine/base/text.h"
// This needs windows.h first.
#include <winhttp.h>

namespace blockscope {
namespace {

using Internet = std::unique_ptr<void, decltype(&WinHttpCloseHandle)>;

struct BrokenTransfer {
    std::string cause;
};

[[noreturn]] void break_off(DWORD error) {
    std::wstring text(512, L'\0');
    text.resize(FormatMessageW(FORMAT_MESSAGE_FROM_HMODULE | FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                               GetModuleHandleW(L"winhttp.dll"), error, 0, text.data(), text.size(), nullptr));
    text.erase(text.find_last_not_of(L". \r\n") + 1);
    throw BrokenTransfer{text.empty() ? fmt::format("WinHTTP gives error {}", error) : from_wide(text)};
}

Internet opened(HINTERNET handle) {
    if (handle == nullptr) break_off(GetLastError());
    return {handle, WinHttpCloseHandle};
}

struct Ending {
    DWORD error = 0;
    DWORD bytes = 0;
};

/// What WinHTTP's threads write to. It lasts until they say that the request has closed, which nobody waits for.
struct Mailbox {
    std::shared_ptr<Mailbox> self;
    std::string buffer;
    std::mutex mutex;
    std::condition_variable changed;
    std::optional<Ending> ending;

    std::optional<Ending> wait_a_little() {
        std::unique_lock lock(mutex);
        changed.wait_for(lock, std::chrono::milliseconds(5), [this] { return ending.has_value(); });
        return std::exchange(ending, std::nullopt);
    }
};

void CALLBACK on_status(HINTERNET /*handle*/, DWORD_PTR context, DWORD status, void* detail, DWORD length) {
    const std::shared_ptr<Mailbox> box = reinterpret_cast<Mailbox*>(context)->self;
    const std::lock_guard lock(box->mutex);
    if (status == WINHTTP_CALLBACK_STATUS_HANDLE_CLOSING) {
        box->self.reset();
    } else if (status == WINHTTP_CALLBACK_STATUS_REQUEST_ERROR) {
        box->ending = {.error = static_cast<WINHTTP_ASYNC_RESULT*>(detail)->dwError};
    } else {
        box->ending = {.bytes =
                           status == WINHTTP_CALLBACK_STATUS_DATA_AVAILABLE ? *static_cast<DWORD*>(detail) : length};
    }
    box->changed.notify_all();
}

/// One request and its answer. WinHTTP works on threads of its own, so that the work here can pause and be cancelled.
class Exchange {
public:
    Exchange(HINTERNET session, const std::string& url, bool wants_body, Index silent_seconds)
        : patience_(silent_seconds) {
        const std::wstring whole = to_wide(url);
        URL_COMPONENTS parts{.dwStructSize = sizeof parts, .dwHostNameLength = 1, .dwUrlPathLength = 1};
        if (WinHttpCrackUrl(whole.c_str(), 0, 0, &parts) == FALSE) break_off(GetLastError());
        const std::wstring host(parts.lpszHostName, parts.dwHostNameLength);
        connection_ = opened(WinHttpConnect(session, host.c_str(), parts.nPort, 0));
        // A signed address must be sent as it came.
        const DWORD flags = WINHTTP_FLAG_ESCAPE_DISABLE | WINHTTP_FLAG_ESCAPE_DISABLE_QUERY |
                            (parts.nScheme == INTERNET_SCHEME_HTTPS ? WINHTTP_FLAG_SECURE : 0);
        request_ = opened(WinHttpOpenRequest(connection_.get(), wants_body ? L"GET" : L"HEAD", parts.lpszUrlPath,
                                             nullptr, nullptr, nullptr, flags));
        DWORD unwanted = WINHTTP_DISABLE_REDIRECTS | WINHTTP_DISABLE_COOKIES;
        WinHttpSetOption(request_.get(), WINHTTP_OPTION_DISABLE_FEATURE, &unwanted, sizeof unwanted);
        // Else a server nearby could ask for the user's Windows login, and get it.
        DWORD never = WINHTTP_AUTOLOGON_SECURITY_LEVEL_HIGH;
        WinHttpSetOption(request_.get(), WINHTTP_OPTION_AUTOLOGON_POLICY, &never, sizeof never);
        box_->self = box_;
        Mailbox* context = box_.get();
        WinHttpSetOption(request_.get(), WINHTTP_OPTION_CONTEXT_VALUE, &context, sizeof context);
        WinHttpSetStatusCallback(request_.get(), on_status,
                                 WINHTTP_CALLBACK_FLAG_ALL_COMPLETIONS | WINHTTP_CALLBACK_FLAG_HANDLES, 0);
    }

    Steps<> ask(Index from, HttpReply& reply) {
        const std::wstring range = from > 0 ? to_wide(fmt::format("Range: bytes={}-", from)) : L"";
        co_await end_of(WinHttpSendRequest(request_.get(), from > 0 ? range.c_str() : nullptr, range.size(), nullptr, 0,
                                           0, reinterpret_cast<DWORD_PTR>(box_.get())));
        co_await end_of(WinHttpReceiveResponse(request_.get(), nullptr));
        DWORD bytes = 0;
        WinHttpQueryHeaders(request_.get(), WINHTTP_QUERY_RAW_HEADERS_CRLF, nullptr, nullptr, &bytes, nullptr);
        std::wstring headers(bytes / sizeof(wchar_t), L'\0');
        WinHttpQueryHeaders(request_.get(), WINHTTP_QUERY_RAW_HEADERS_CRLF, nullptr, headers.data(), &bytes, nullptr);
        const std::string lines = from_wide(headers.c_str());
        for (const std::string_view line : split(lines, "\r\n")) reply.read_line(line);
    }

    /// Empty at the end. The bytes last until the next call.
    Steps<std::string_view> read() {
        // Asking first gives what has come so far, where a read alone could wait for the buffer to fill.
        const DWORD waiting = co_await end_of(WinHttpQueryDataAvailable(request_.get(), nullptr));
        if (waiting == 0) co_return std::string_view();
        box_->buffer.resize(waiting);
        const DWORD count = co_await end_of(WinHttpReadData(request_.get(), box_->buffer.data(), waiting, nullptr));
        co_return std::string_view(box_->buffer.data(), count);
    }

private:
    /// Of the call that has just begun. Gives its count of bytes.
    Steps<DWORD> end_of(BOOL begun) {
        if (begun == FALSE) break_off(GetLastError());
        for (const auto deadline = std::chrono::steady_clock::now() + patience_;
             std::chrono::steady_clock::now() < deadline;) {
            co_await Pause();
            const std::optional<Ending> ending = box_->wait_a_little();
            if (ending && ending->error != 0) break_off(ending->error);
            if (ending) co_return ending->bytes;
        }
        throw BrokenTransfer{fmt::format("the server sent nothing for {}", counted(patience_.count(), "second"))};
    }

    std::chrono::seconds patience_;
    Internet connection_{nullptr, WinHttpCloseHandle};
    Internet request_{nullptr, WinHttpCloseHandle};
    std::shared_ptr<Mailbox> box_ = std::make_shared<Mailbox>();
};

std::string redirected(const std::string& url, const std::string& location) {
    const std::size_t host = url.find("//");
    if (location.starts_with("//")) return url.substr(0, host) + location;
    if (location.starts_with('/')) return url.substr(0, url.find('/', host + 2)) + location;
    if (location.find("://") > location.find('/')) return url.substr(0, url.rfind('/', url.find('?')) + 1) + location;
    if (url.starts_with("https:") && !location.starts_with("https:"))
        throw BrokenTransfer{"it leads to an address without HTTPS"};
    return location;
}

Steps<> receive_body(Exchange& exchange, const HttpRequest& request, const HttpReply& reply) {
    Index missing = parse_integer(reply.header("content-length")).value_or(0);
    for (std::string_view bytes = co_await exchange.read(); !bytes.empty(); bytes = co_await exchange.read()) {
        request.receive(reply, bytes);
        missing -= std::ssize(bytes);
    }
    if (missing > 0) throw BrokenTransfer{fmt::format("the connection closed with {} to go", counted(missing, "byte"))};
}

/// Redirects are followed here, since WinHTTP would drop their headers.
Steps<> transfer(const HttpSettings& settings, const HttpRequest& request, HttpReply& reply) {
    const DWORD proxy = skips_proxy(request) ? WINHTTP_ACCESS_TYPE_NO_PROXY : WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY;
    const Internet session = opened(WinHttpOpen(L"blockscope", proxy, nullptr, nullptr, WINHTTP_FLAG_ASYNC));
    const auto silence = static_cast<int>(2000 * settings.silent_seconds);
    WinHttpSetTimeouts(session.get(), 0, 1000 * seconds_to_connect, silence, silence);
    std::string url = request.url;
    for (int redirects = 0; redirects <= most_redirects; ++redirects) {
        Exchange exchange(session.get(), url, request.receive != nullptr, settings.silent_seconds);
        co_await exchange.ask(request.from, reply);
        if (!request.final_header.empty() && reply.headers.contains(request.final_header)) co_return;
        if (reply.status / 100 == 2 && request.receive) co_await receive_body(exchange, request, reply);
        if (reply.status / 100 != 3 || reply.header("location").empty()) co_return;
        url = redirected(url, reply.header("location"));
    }
    throw BrokenTransfer{fmt::format("there are over {} redirects", most_redirects)};
}

}  // namespace

Steps<HttpReply> http_fetch(const HttpSettings& settings, const HttpRequest& request) {
    HttpReply reply;
    try {
        co_await transfer(settings, request, reply);
    } catch (const BrokenTransfer& broken) {
        refuse_transfer(request, reply, broken.cause);
    }
    co_return reply;
}

}  // namespace blockscope
