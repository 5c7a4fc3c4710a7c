#pragma once

#include <string>
#include <vector>

#include "app/draw/canvas/motion.h"
#include "app/figures/registry/figure.h"
#include "app/session/settings/view_settings.h"

namespace blockscope::testing {

/// Every piece of text in a drawing, with a space between.
inline std::string text_of(const Drawing& drawing) {
    std::string all;
    for (const auto& mark : drawing.marks) {
        if (const auto* text = std::get_if<Drawing::Text>(&mark)) all += text->text + " ";
    }
    return all;
}

/// A figure as a panel of this size would show it, if it could scroll without end.
inline Drawing panel_drawing(const Fonts& fonts, std::string_view figure, const View& view, Point size) {
    Motion motion;
    Canvas canvas(fonts, palette_of(Theme::Light), {-100, -100, size.x + 200, 3000}, &motion);
    figure_named(figure).draw(canvas, {0, 0, size.x, size.y}, view);
    return std::move(canvas.drawing);
}

/// Text that lies on other text or sticks out of the sides. Text that a figure clips on purpose does not count.
inline std::vector<std::string> layout_faults(const Fonts& fonts, const Drawing& drawing, float width) {
    std::vector<std::string> faults;
    std::vector<std::pair<Rect, std::string>> placed;
    Rect clip{-1e4F, -1e4F, 2e4F, 2e4F};
    for (const auto& mark : drawing.marks) {
        if (const auto* change = std::get_if<Drawing::Clip>(&mark)) clip = change->rect;
        const auto* text = std::get_if<Drawing::Text>(&mark);
        if (text == nullptr || text->text.find_first_not_of(' ') == std::string::npos) continue;
        const std::string ink = text->text.substr(0, text->text.find_last_not_of(' ') + 1);
        const float size = text->style.size;
        const Rect box = Rect{text->at.x + 0.3F, text->at.y - size * 0.38F,
                              fonts.width(ink, size, text->style.face) - 0.6F, size * 0.76F}
                             .within(clip);
        if (box.w <= 0 || box.h <= 0) continue;
        if (box.x < -4 || box.right() > width + 4 || box.y < -4) faults.push_back("\"" + ink + "\" sticks out");
        for (const auto& other : placed) {
            if (other.first.overlaps(box)) faults.push_back("\"" + ink + "\" lies on \"" + other.second + "\"");
        }
        placed.emplace_back(box, ink);
    }
    return faults;
}

}  // namespace blockscope::testing
