#include "app/shell/window.h"

#include <GLFW/glfw3.h>

#include <cmath>
#include <utility>

#include "app/course/format/course_watch.h"
#include "app/platform/files.h"
#include "app/session/settings/view_settings.h"
#include "app/shell/display.h"
#include "app/shell/full_screen.h"
#include "app/shell/gl_painter.h"
#include "app/shell/input.h"
#include "app/shell/report.h"
#include "app/ui/frame/workspace.h"

namespace blockscope {
namespace {

/// ImGui settles sizes and hover states over this many frames after an event.
constexpr int settling_frames = 3;

class Window {
public:
    Window(Session& session, const WindowOptions& options, bool visible)
        : session_(session), options_(options), display_(fonts_, options.size, visible) {
        workspace_.check_names(session.scene());
        if (options.present) workspace_.presenter.start(session);
    }

    void run() {
        for (int frames_owed = settling_frames; glfwWindowShouldClose(display_.window()) == GLFW_FALSE;) {
            follow_presenter();
            const Point pixels = display_.pixels();
            if (pixels.x <= 0 || pixels.y <= 0 || glfwGetWindowAttrib(display_.window(), GLFW_ICONIFIED) == GLFW_TRUE) {
                glfwWaitEvents();
                continue;
            }
            if (input_.waiting()) frames_owed = settling_frames;
            const double pause = frame(pixels, display_.native_scale());
            glfwSwapBuffers(display_.window());
            if (pause <= 0) frames_owed = settling_frames;
            frames_owed = std::max(frames_owed - 1, 0);

            glfwPollEvents();
            if (frames_owed > 0 || input_.waiting()) continue;
            if (!options_.report.empty()) write_file_atomically(options_.report, report_);
            sleep(pause);
        }
    }

    std::string screenshot() {
        const Point pixels = options_.size.x > 0 ? options_.size : Point{1600, 900};
        return Display::capture(pixels, [&] {
            constexpr double patience_seconds = 20;
            for (int calm = 0; calm < settling_frames && glfwGetTime() < patience_seconds;)
                calm = frame(pixels, 1) >= CourseWatch::seconds_between_looks ? calm + 1 : 0;
        });
    }

private:
    void follow_presenter() {
        Presenter& presenter = workspace_.presenter;
        if (!presenter.active()) return full_screen_.leave();
        const Scene& scene = session_.scene();
        presenter.monitors = FullScreen::monitor_names();
        presenter.monitor = full_screen_.enter(scene.get(setting::monitor).value_or(0) - 1);
    }

    /// Returns the seconds until the next frame is wanted.
    double frame(Point pixels, float native_scale) {
        const float scale = (workspace_.presenter.active() ? Presenter::scale_for(pixels)
                                                           : Workspace::scale_for(pixels, native_scale)) *
                            static_cast<float>(session_.scene().get(setting::scale));
        Ui ui{session_, fonts_, painter_, motion_};
        ui.now = glfwGetTime();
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
        marks_ += ui.pressed("pause") ? 1 : 0;
        if (ui.lists_controls) report_ = window_report(ui, scale, ++frames_, marks_);
        return !whole || painter_.overflowed() ? 0 : ui.next_frame;
    }

    /// Until an event that matters, or until the pause is over.
    void sleep(double pause) {
        const double end = glfwGetTime() + pause;
        while (!input_.waiting() && glfwGetTime() < end && glfwWindowShouldClose(display_.window()) == GLFW_FALSE) {
            if (std::isinf(pause)) {
                glfwWaitEvents();
            } else {
                glfwWaitEventsTimeout(std::max(end - glfwGetTime(), 1e-4));
            }
        }
    }

    Session& session_;
    const WindowOptions& options_;
    Fonts fonts_;
    Display display_;
    FullScreen full_screen_{display_.window()};
    GlPainter painter_{fonts_};
    Input input_{display_.window()};
    Motion motion_;
    Workspace workspace_;
    std::string report_;
    bool first_frame_ = true;
    Index frames_ = 0;
    Index marks_ = 0;
};

}  // namespace

void run_window(Session& session, const WindowOptions& options) {
    Window(session, options, true).run();
}

std::string window_screenshot(Session& session, const WindowOptions& options) {
    return Window(session, options, false).screenshot();
}

}  // namespace blockscope
