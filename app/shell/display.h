#pragma once

#include <functional>
#include <string>

#include "app/draw/canvas/palette.h"
#include "app/shell/widget_fonts.h"

struct GLFWwindow;

namespace blockscope {

/// A window with OpenGL 3.3 and an ImGui context. There is one at a time.
class Display {
public:
    /// `size` is in points, or empty for one that suits the screen. Throws an InputError that says what to do if there
    /// is no display or no OpenGL.
    Display(const Fonts& fonts, Point size, bool visible);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    GLFWwindow* window() const { return window_; }
    Point pixels() const;
    /// The screen's own pixels per point.
    float native_scale() const;
    /// Pixels per unit of the pointer's coordinates.
    float pointer_scale() const;
    ImFont* bold_font() const { return widget_fonts_.bold(); }

    /// Draws a frame into the current framebuffer, at `scale` pixels per point. `start` supplies the input and
    /// starts ImGui's frame, and `build` adds the contents. Says whether the frame is whole; if not, draw another.
    bool draw(Point pixels, float scale, const Palette& palette, const std::function<void()>& start,
              const std::function<void(Rect)>& build);

    /// A PNG file of what `draw_frames` leaves in a framebuffer of this size, which need not fit on the screen.
    static std::string capture(Point pixels, const std::function<void()>& draw_frames);

private:
    GLFWwindow* window_ = nullptr;
    WidgetFonts widget_fonts_;
    /// The clipboard's text, for as long as ImGui points at it.
    std::string pasted_;
};

}  // namespace blockscope
