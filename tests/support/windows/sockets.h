#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

namespace blockscope::sockets {

using Socket = SOCKET;
constexpr int send_flags = 0;

inline Socket open_tcp() {
    WSADATA library{};
    WSAStartup(MAKEWORD(2, 2), &library);
    return ::socket(AF_INET, SOCK_STREAM, 0);
}
inline void close(Socket socket) {
    ::closesocket(socket);
}
inline int poll(pollfd& one, int milliseconds) {
    return WSAPoll(&one, 1, milliseconds);
}

}  // namespace blockscope::sockets
