#include "app/shell/desktop/full_screen.h"

#include <GLFW/glfw3.h>

#include <span>

namespace blockscope {
namespace {

std::span<GLFWmonitor*> connected_monitors() {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    return {monitors, static_cast<std::size_t>(count)};
}

std::size_t monitor_at(int x, int y) {
    const std::span<GLFWmonitor*> monitors = connected_monitors();
    for (std::size_t i = 0; i < monitors.size(); ++i) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitors[i]);
        if (mode != nullptr && x >= left && x < left + mode->width && y >= top && y < top + mode->height) return i;
    }
    return 0;
}

}  // namespace

std::vector<std::string> FullScreen::monitor_names() {
    std::vector<std::string> names;
    for (GLFWmonitor* monitor : connected_monitors()) {
        const char* name = glfwGetMonitorName(monitor);
        names.emplace_back(name != nullptr ? name : "unnamed");
    }
    return names;
}

std::size_t FullScreen::enter(Index wanted) {
    const std::span<GLFWmonitor*> monitors = connected_monitors();
    if (monitors.empty()) return 0;
    if (glfwGetWindowMonitor(window_) == nullptr) {
        glfwGetWindowPos(window_, &x_, &y_);
        glfwGetWindowSize(window_, &width_, &height_);
    }
    const std::size_t place = wanted >= 0 && wanted < std::ssize(monitors)
                                  ? static_cast<std::size_t>(wanted)
                                  : monitor_at(x_ + width_ / 2, y_ + height_ / 2);
    if (glfwGetWindowMonitor(window_) == monitors[place]) return place;
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[place])) {
        // The picture stays on the projector while the teacher uses another window.
        glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
        glfwSetWindowMonitor(window_, monitors[place], 0, 0, mode->width, mode->height, mode->refreshRate);
    }
    return place;
}

void FullScreen::leave() {
    if (glfwGetWindowMonitor(window_) != nullptr)
        glfwSetWindowMonitor(window_, nullptr, x_, y_, width_, height_, GLFW_DONT_CARE);
}

}  // namespace blockscope
