#include "app/shell/window.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "app/course/format/course_watch.h"
#include "app/platform/files.h"
#include "app/session/settings/view_settings.h"
#include "app/shell/report.h"

namespace blockscope {
namespace {

/// With a frame, well within the 50 ms after which a click feels late.
constexpr double seconds_of_work_per_turn = 0.015;

}  // namespace

Window::Window(Session& session, const WindowOptions& options, bool visible)
    : session_(session), options_(options), display_(fonts_, options.size, visible) {
    workspace_.check_names(session.scene());
    if (options.present) workspace_.presenter.start(session);
}

double Window::turn() {
    if (input_.waiting() || is_hidden()) frames_owed_ = settling_frames;
    if (frames_owed_ == 0 && !report_.empty()) write_file_atomically(options_.report, std::exchange(report_, {}));
    if (frames_owed_ > 0 || glfwGetTime() >= next_frame_) show_frame();

    session_.scheduler().work_for(seconds_of_work_per_turn);
    if (session_.scheduler().needs_time()) return 0;
    if (is_hidden()) return has_work_to_save_ ? seconds_between_polls : std::numeric_limits<double>::infinity();
    return frames_owed_ > 0 || !report_.empty() || input_.waiting() ? 0 : next_frame_ - glfwGetTime();
}

bool Window::is_closing() const {
    return glfwWindowShouldClose(display_.window()) == GLFW_TRUE && !has_work_to_save_ &&
           (!input_.waiting() || is_hidden());
}

std::string Window::screenshot() {
    const Point pixels = options_.size.x > 0 ? options_.size : Point{1600, 900};
    return Display::capture(pixels, [&] {
        constexpr double patience_seconds = 20;
        for (int calm = 0; calm < settling_frames && glfwGetTime() < patience_seconds;) {
            calm = frame(pixels, 1) >= CourseWatch::seconds_between_looks ? calm + 1 : 0;
            session_.scheduler().work_for(seconds_of_work_per_turn);
        }
    });
}

void Window::follow_presenter() {
    Presenter& presenter = workspace_.presenter;
    if (!presenter.active()) return full_screen_.leave();
    const Scene& scene = session_.scene();
    presenter.monitors = FullScreen::monitor_names();
    presenter.monitor = full_screen_.enter(scene.get(setting::monitor).value_or(0) - 1);
}

bool Window::is_hidden() const {
    const Point pixels = display_.pixels();
    return pixels.x <= 0 || pixels.y <= 0 || glfwGetWindowAttrib(display_.window(), GLFW_ICONIFIED) == GLFW_TRUE;
}

void Window::show_frame() {
    follow_presenter();
    if (is_hidden()) {
        if (has_work_to_save_) frame(shown_pixels_, display_.native_scale());
        return;
    }
    shown_pixels_ = display_.pixels();
    const double pause = frame(shown_pixels_, display_.native_scale());
    glfwSwapBuffers(display_.window());
    frames_owed_ = std::max((pause <= 0 ? settling_frames : frames_owed_) - 1, 0);
    next_frame_ = glfwGetTime() + pause;
}

double Window::frame(Point pixels, float native_scale) {
    const float scale =
        (workspace_.presenter.active() ? Presenter::scale_for(pixels) : Workspace::scale_for(pixels, native_scale)) *
        static_cast<float>(session_.scene().get(setting::scale));
    Ui ui{session_, fonts_, painter_, motion_};
    ui.now = glfwGetTime();
    ui.has_input = input_.waiting();
    ui.lists_controls = !options_.report.empty();
    painter_.begin_frame(scale);
    const bool whole = display_.draw(
        pixels, scale, ui.palette(),
        [&] { input_.start_frame(ui, workspace_.focus_ring, display_.pointer_scale() / scale); },
        [&](Rect window) {
            ui.bold_font = display_.bold_font();
            if (std::exchange(first_frame_, false)) ui.dropped = options_.dropped;
            workspace_.frame(ui, window);
        });
    has_work_to_save_ = ui.has_work_to_save;
    marks_ += ui.pressed("pause") ? 1 : 0;
    if (ui.lists_controls) report_ = ui.awaits_disk ? "" : window_report(ui, scale, ++frames_, marks_);
    return !whole || painter_.overflowed() ? 0 : ui.next_frame;
}

}  // namespace blockscope
