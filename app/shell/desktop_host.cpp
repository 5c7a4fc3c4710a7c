#include <GLFW/glfw3.h>

#include <cmath>

#include "app/shell/window.h"

namespace blockscope {

void run_window(Session& session, const WindowOptions& options) {
    for (Window window(session, options, true); !window.is_closing();) {
        const double pause = window.turn();
        if (pause <= 0) {
            glfwPollEvents();
        } else if (std::isinf(pause)) {
            glfwWaitEvents();
        } else {
            glfwWaitEventsTimeout(pause);
        }
    }
}

std::string window_screenshot(Session& session, const WindowOptions& options) {
    return Window(session, options, false).screenshot();
}

}  // namespace blockscope
