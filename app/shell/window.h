#pragma once

#include "app/shell/display.h"
#include "app/shell/full_screen.h"
#include "app/shell/gl_painter.h"
#include "app/shell/host.h"
#include "app/shell/input.h"
#include "app/ui/frame/workspace.h"

namespace blockscope {

/// The program in a window. It has no loop of its own: a host passes on the system's events and calls turn().
class Window {
public:
    /// The session and the options must outlive it.
    Window(Session& session, const WindowOptions& options, bool visible);

    /// Draws a frame if one is due and, where there are no threads, does a slice of slow work. Returns the seconds
    /// until the next turn, which an event brings forward; infinite if only an event can.
    double turn();
    /// Once the user has asked for that, and all that they did before it has been saved.
    bool is_closing() const;
    /// A PNG file of it, once it has settled.
    std::string screenshot();

private:
    /// ImGui settles sizes and hover states over this many frames after an event.
    static constexpr int settling_frames = 3;

    void follow_presenter();
    bool is_hidden() const;
    void show_frame();
    /// Returns the seconds until the next frame is wanted.
    double frame(Point pixels, float native_scale);

    Session& session_;
    const WindowOptions& options_;
    Fonts fonts_;
    Display display_;
    FullScreen full_screen_{display_.window()};
    GlPainter painter_{fonts_};
    Input input_{display_.window()};
    Motion motion_;
    Workspace workspace_;
    int frames_owed_ = settling_frames;
    double next_frame_ = 0;
    /// Of the last frame; empty once it is written, and while a file is being read or written.
    std::string report_;
    Point shown_pixels_;
    bool has_work_to_save_ = false;
    bool first_frame_ = true;
    Index frames_ = 0;
    Index marks_ = 0;
};

}  // namespace blockscope
