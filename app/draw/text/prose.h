#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

struct FormulaBox;

/// A stretch of running text in one style. Lines break at spaces and at "\n"; a no-break space holds words together.
struct Span {
    enum class Script : std::uint8_t { None, Sub, Super };

    std::string text;
    TextStyle style;
    std::optional<Hit> hit;
    Script script = Script::None;
    /// A pill behind the text, where its alpha is not 0.
    Colour background{0, 0, 0, 0};
    /// In place of `hit`, for one that is worth making only when it is pointed at.
    std::function<Hit(Point)> hit_at;
    bool underlined = false;
    bool struck = false;
    /// A piece of a formula, drawn in place of the text, which is then only read aloud. It shrinks if it is wider than
    /// a line. Its terms can be clicked if the span has a hit.
    std::shared_ptr<const FormulaBox> formula;
};

/// Sets spans from the top left of `area`, wrapped to its width, and returns the height that they take.
float draw_prose(Canvas& canvas, Rect area, const std::vector<Span>& spans);
float prose_height(const Canvas& canvas, float width, const std::vector<Span>& spans);
/// On one line.
float prose_width(const Canvas& canvas, const std::vector<Span>& spans);

/// Sets a paragraph at the top of `area`, and takes it and the gap off.
void cut_paragraph(Canvas& canvas, Rect& area, const std::vector<Span>& spans, float gap = 4);

/// A small heading over a rule, taken off the top of `area`.
void cut_section(Canvas& canvas, Rect& area, std::string_view title, std::string tip);

/// A paragraph that hangs from a bullet.
void cut_bullet(Canvas& canvas, Rect& area, const std::vector<Span>& spans);

/// Writes the first of the texts that fits in `box`, if any does.
void write_fitting(Canvas& canvas, Rect box, std::initializer_list<std::string> texts, const TextStyle& style);

/// `style`, made smaller until the text is no wider than `width`, but not below `least`.
TextStyle shrunk_to_fit(const Canvas& canvas, std::string_view text, const TextStyle& style, float width, float least);

}  // namespace blockscope
