#include "app/shell/desktop/desktop_surface.h"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include "app/platform/files.h"
#include "app/shell/desktop/desktop_second_window.h"
#include "app/shell/desktop/events.h"
#include "app/shell/desktop/open_window.h"
#include "app/ui/frame/workspace.h"

namespace blockscope {

DesktopSurface::DesktopSurface(Point size, bool visible, std::string report)
    : window_(open_gl_window(size, visible)),
      visible_(visible),
      report_file_(std::move(report)),
      cursors_{{ImGuiMouseCursor_TextInput, glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)},
               {ImGuiMouseCursor_ResizeNS, glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR)},
               {ImGuiMouseCursor_ResizeEW, glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR)},
               {ImGuiMouseCursor_Hand, glfwCreateStandardCursor(GLFW_HAND_CURSOR)}} {}

DesktopSurface::~DesktopSurface() {
    glfwTerminate();
}

bool DesktopSurface::is_asked_to_close() const {
    return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

void DesktopSurface::send_events_to(Input& input) {
    send_glfw_events(window_, input);
}

double DesktopSurface::now() const {
    return glfwGetTime();
}

Point DesktopSurface::pixels() const {
    return pixels_of(window_);
}

float DesktopSurface::scale_for(Point pixels) const {
    // A screenshot is the same on every screen.
    float native = 1;
    if (visible_) glfwGetWindowContentScale(window_, &native, nullptr);
    return Workspace::scale_for(pixels, std::max(native, 1.0F));
}

float DesktopSurface::pointer_scale() const {
    int width = 0;
    glfwGetWindowSize(window_, &width, nullptr);
    return width > 0 ? pixels().x / static_cast<float>(width) : 1;
}

bool DesktopSurface::is_hidden() const {
    return pixels().x <= 0 || pixels().y <= 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
}

void DesktopSurface::show(const Ui& /*ui*/, float /*scale*/) {
    const ImGuiMouseCursor shape = ImGui::GetMouseCursor();
    glfwSetCursor(window_, cursors_[shape]);
    glfwSetInputMode(window_, GLFW_CURSOR, shape == ImGuiMouseCursor_None ? GLFW_CURSOR_HIDDEN : GLFW_CURSOR_NORMAL);
    glfwSwapBuffers(window_);
}

std::unique_ptr<SecondWindow> DesktopSurface::open_second_window(Input& input, const Fonts& fonts) {
    return std::make_unique<DesktopSecondWindow>(window_, input, fonts);
}

void DesktopSurface::take_report(const std::string& report) {
    write_file_atomically(report_file_, report);
}

}  // namespace blockscope
