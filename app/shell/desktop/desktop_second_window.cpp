#include "app/shell/desktop/desktop_second_window.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <utility>

#include "app/shell/desktop/events.h"
#include "app/shell/desktop/open_window.h"
#include "app/shell/opengl.h"

namespace blockscope {

DesktopSecondWindow::DesktopSecondWindow(GLFWwindow* first, Input& input, const Fonts& fonts)
    : first_(first), painter_(fonts), window_(open_window_beside(first, "Presenter's view")) {
    send_second_window_events(window_, input);
}

DesktopSecondWindow::~DesktopSecondWindow() {
    glfwDestroyWindow(window_);
}

void DesktopSecondWindow::move_to(std::optional<std::size_t> monitor) {
    if (monitor) {
        full_screen_.enter(static_cast<Index>(*monitor));
    } else {
        full_screen_.leave();
    }
    // Only now, so that it is never seen on the slides' monitor on its way to another.
    if (!std::exchange(is_shown_, true)) glfwShowWindow(window_);
}

Point DesktopSecondWindow::pixels() const {
    return pixels_of(window_);
}

void DesktopSecondWindow::show(const Drawing& drawing, Point size, Colour background) {
    const float scale = pixels().x / size.x;
    if (scale <= 0 || glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE) return;
    glfwMakeContextCurrent(window_);
    ImDrawList list(ImGui::GetDrawListSharedData());
    const auto paint = [&] {
        list._ResetForNewFrame();
        list.PushTextureID(ImGui::GetIO().Fonts->TexID);
        list.PushClipRect({0, 0}, {size.x, size.y});
        painter_.begin_frame(scale);
        painter_.paint(list, drawing);
    };
    paint();
    if (painter_.overflowed()) paint();

    ImDrawData frame;
    frame.Valid = true;
    frame.DisplaySize = {size.x + 0.01F, size.y + 0.01F};
    frame.FramebufferScale = {scale, scale};
    frame.AddDrawList(&list);
    glClearColor(background.r / 255.0F, background.g / 255.0F, background.b / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    glfwSwapBuffers(window_);
    glfwMakeContextCurrent(first_);
}

}  // namespace blockscope
