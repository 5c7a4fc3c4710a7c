#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace blockscope::sockets {

using Socket = int;
constexpr int send_flags = MSG_NOSIGNAL;

inline Socket open_tcp() {
    return ::socket(AF_INET, SOCK_STREAM, 0);
}
inline void close(Socket socket) {
    ::close(socket);
}
inline int poll(pollfd& one, int milliseconds) {
    return ::poll(&one, 1, milliseconds);
}

}  // namespace blockscope::sockets
