#include "support/x_server.h"

#include <X11/Xlib.h>

namespace blockscope::testing {

XServer::XServer(const std::string& size)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", size + "x24", "-nolisten", "tcp", "-noreset"}, {},
              folder / "server") {
    poll_until("Xvfb", [&] { return !server_.running() || server_.printed().out.ends_with('\n'); });
    const std::string number = server_.printed().out;
    if (number.empty()) throw std::runtime_error("Xvfb did not start: " + server_.printed().errors);
    std::filesystem::create_directory(folder / "home");
    environment = {"DISPLAY=:" + number.substr(0, number.size() - 1),
                   "HOME=" + (folder / "home").string(),
                   "WAYLAND_DISPLAY",
                   "XDG_DATA_HOME",
                   "XDG_CONFIG_HOME",
                   "XDG_STATE_HOME",
                   "XDG_CACHE_HOME",
                   "HF_HOME",
                   "HF_HUB_CACHE",
                   "HUGGINGFACE_HUB_CACHE",
                   "HF_HUB_OFFLINE=1",
                   "LC_ALL=C.UTF-8",
                   "LIBGL_ALWAYS_SOFTWARE=1"};
}

void XServer::ask_window_to_close() const {
    const Window window = std::stoul(run({"xdotool", "search", "--name", "Blockscope"}).out);
    Display* display = XOpenDisplay(environment.front().substr(std::string_view("DISPLAY=").size()).c_str());
    if (display == nullptr) throw std::runtime_error("Xvfb has gone.");
    XEvent event{.xclient{.type = ClientMessage,
                          .window = window,
                          .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                          .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(display, "WM_DELETE_WINDOW", False));
    XSendEvent(display, window, False, NoEventMask, &event);
    XCloseDisplay(display);
}

void XServer::hide_system_fonts() {
    environment.push_back("FONTCONFIG_FILE=" + folder.write("no-fonts.conf", "<fontconfig/>").string());
}

}  // namespace blockscope::testing
