#pragma once

#include <string>

#include "app/draw/canvas/geometry.h"
#include "app/session/session.h"

namespace blockscope {

struct WindowOptions {
    /// In points; empty for a size that suits the screen.
    Point size;
    /// If given, a JSON file of the scene and of every control's place is written here whenever the window comes to
    /// rest.
    std::string report;
    bool present = false;
    /// Files to open in the first frame, as if they were dropped on the window.
    std::vector<std::string> dropped;
};

/// Shows the session until the window is closed.
void run_window(Session& session, const WindowOptions& options);

/// A PNG file of the settled window. It needs a display but shows nothing on it.
std::string window_screenshot(Session& session, const WindowOptions& options);

}  // namespace blockscope
