#pragma once

#include <functional>
#include <string>

#include "app/draw/canvas/palette.h"
#include "app/shell/widget_fonts.h"

namespace blockscope {

/// Draws ImGui's frames with OpenGL. It needs a Surface for as long as it lives.
class Display {
public:
    explicit Display(const Fonts& fonts);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    void forget_glyphs() { widget_fonts_.forget_glyphs(); }
    ImFont* bold_font() const { return widget_fonts_.bold(); }

    /// Draws a frame into the current framebuffer, at `scale` pixels per point. `start` supplies the input and
    /// starts ImGui's frame, and `build` adds the contents. Says whether the frame is whole; if not, draw another.
    bool draw(Point pixels, float scale, const Palette& palette, const std::function<void()>& start,
              const std::function<void(Rect)>& build);

    /// A PNG file of what `draw_frames` leaves in a framebuffer of this size, which need not fit on the screen.
    static std::string capture(Point pixels, const std::function<void()>& draw_frames);

private:
    WidgetFonts widget_fonts_;
};

}  // namespace blockscope
