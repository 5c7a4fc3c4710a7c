#pragma once

#include <functional>
#include <string>

#include "app/draw/canvas/palette.h"

struct GLFWwindow;
struct ImFont;

namespace blockscope {

/// A window with OpenGL 3.3 and an ImGui context. There is one at a time.
class Display {
public:
    /// `size` is in points, or empty for one that suits the screen. Throws an InputError that says what to do if there
    /// is no display or no OpenGL.
    Display(Point size, bool visible);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    GLFWwindow* window() const { return window_; }
    Point pixels() const;
    /// The screen's own pixels per point.
    float native_scale() const;
    /// Pixels per unit of the pointer's coordinates.
    float pointer_scale() const;
    ImFont* bold_font() const { return bold_font_; }

    /// Draws a frame into the current framebuffer, at `scale` pixels per point. `feed` supplies the input, and `build`
    /// the contents.
    void draw(Point pixels, float scale, const Palette& palette, const std::function<void()>& feed,
              const std::function<void(Rect)>& build);

    /// A PNG file of what `draw_frames` leaves in a framebuffer of this size, which need not fit on the screen.
    static std::string capture(Point pixels, const std::function<void()>& draw_frames);

private:
    GLFWwindow* window_ = nullptr;
    float font_scale_ = 0;
    ImFont* bold_font_ = nullptr;
};

}  // namespace blockscope
