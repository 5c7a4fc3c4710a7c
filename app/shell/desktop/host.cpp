#include "app/shell/desktop/host.h"

#include <GLFW/glfw3.h>

#include <cmath>

#include "app/shell/desktop/desktop_surface.h"
#include "app/shell/window.h"

namespace blockscope {
namespace {

void follow_options(Window& window, Session& session, const WindowOptions& options) {
    window.workspace().check_names(session.scene());
    if (options.present) window.workspace().presenter.start(session);
    for (const std::string& file : options.dropped) window.input().on_drop(file);
}

}  // namespace

void run_window(Session& session, const WindowOptions& options) {
    DesktopSurface surface(options.size, true, options.report);
    Window window(session, surface);
    follow_options(window, session, options);
    while (!surface.is_asked_to_close() || !window.may_close()) {
        const double pause = window.turn();
        session.scheduler().work_for();
        if (pause <= 0 || session.scheduler().needs_time()) {
            glfwPollEvents();
        } else if (std::isinf(pause)) {
            glfwWaitEvents();
        } else {
            glfwWaitEventsTimeout(pause);
        }
    }
}

std::string window_screenshot(Session& session, const WindowOptions& options) {
    DesktopSurface surface(options.size, false);
    Window window(session, surface);
    follow_options(window, session, options);
    return window.screenshot(options.size.x > 0 ? options.size : Point{1600, 900});
}

}  // namespace blockscope
