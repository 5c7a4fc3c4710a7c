#pragma once

#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "sockets.h"

namespace blockscope {

/// Answers HTTP on a free port of 127.0.0.1 while it lives, one request to a connection.
class LoopbackServer {
public:
    /// From a request's text to the answer's. After an empty answer the connection stays open and silent.
    using Handler = std::function<std::string(const std::string& request)>;

    explicit LoopbackServer(Handler handler) : handler_(std::move(handler)) {
        sockaddr_in address{.sin_family = AF_INET};
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        if (::bind(listener_, generic, size) != 0 || ::listen(listener_, 8) != 0 ||
            ::getsockname(listener_, generic, &size) != 0) {
            throw std::runtime_error("The test's server cannot listen.");
        }
        url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
        thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    }
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;
    ~LoopbackServer() {
        thread_.request_stop();
        thread_.join();
        sockets::close(listener_);
    }

    const std::string& url() const { return url_; }
    std::vector<std::string> requests() const {
        const std::lock_guard lock(mutex_);
        return requests_;
    }

private:
    void serve(const std::stop_token& stop) {
        std::vector<sockets::Socket> silent;
        while (!stop.stop_requested()) {
            pollfd waiting{listener_, POLLIN, 0};
            if (sockets::poll(waiting, 5) <= 0) continue;
            const sockets::Socket client = ::accept(listener_, nullptr, nullptr);
            std::string request;
            char letter = 0;
            while (!request.ends_with("\r\n\r\n") && ::recv(client, &letter, 1, 0) == 1) request += letter;
            const std::string answer = answer_to(request);
            ::send(client, answer.data(), answer.size(), sockets::send_flags);
            answer.empty() ? silent.push_back(client) : sockets::close(client);
        }
        for (const sockets::Socket client : silent) sockets::close(client);
    }

    std::string answer_to(const std::string& request) {
        const std::lock_guard lock(mutex_);
        requests_.push_back(request);
        return handler_(request);
    }

    Handler handler_;
    sockets::Socket listener_ = sockets::open_tcp();
    std::string url_;
    mutable std::mutex mutex_;
    std::vector<std::string> requests_;
    std::jthread thread_;
};

}  // namespace blockscope
