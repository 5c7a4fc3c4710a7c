#include "app/draw/text/prose.h"

#include <cmath>

#include "app/draw/text/formula_box.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A piece of one span on one line.
struct Fragment {
    const Span* span = nullptr;
    std::string_view text;
    float x = 0;
    float width = 0;
    Index line = 0;
};

TextStyle set_style(const Span& span) {
    TextStyle style = span.script == Span::Script::None ? span.style : span.style.sized(span.style.size * 0.75F);
    style.align = Align::Left;
    return style;
}

/// The length of the text up to and including its first space or line end, but no wider than a whole line.
std::size_t word_length(const Canvas& canvas, std::string_view text, const TextStyle& style, float width) {
    const std::size_t end = std::min(text.find_first_of(" \n"), text.size() - 1) + 1;
    if (canvas.width(text.substr(0, end), style) <= width) return end;
    std::size_t fits = 0;
    next_character(text, fits);
    for (std::size_t at = fits; at < end && canvas.width(text.substr(0, at), style) <= width; next_character(text, at))
        fits = at;
    return fits;
}

std::vector<Fragment> break_lines(const Canvas& canvas, float width, const std::vector<Span>& spans) {
    std::vector<Fragment> words;
    float x = 0;
    Index line = 0;
    // A word can run over several spans, and then moves to the next line whole.
    std::size_t word_start = 0;
    const auto make_room = [&](float needed) {
        if (x <= 0 || x + needed <= width) return;
        if (word_start < words.size() && (words[word_start].x == 0 || x - words[word_start].x + needed > width))
            word_start = words.size();
        const float shift = word_start < words.size() ? words[word_start].x : x;
        ++line;
        x -= shift;
        for (std::size_t i = word_start; i < words.size(); ++i)
            words[i] = {words[i].span, words[i].text, words[i].x - shift, words[i].width, line};
    };
    for (const Span& span : spans) {
        if (span.formula) {
            if (!words.empty() && words.back().span->formula) word_start = words.size();
            const float needed = std::min(span.formula->width, std::max(width, 1.0F));
            make_room(needed);
            words.push_back({&span, {}, x, needed, line});
            x += needed + span.formula->room_after;
            continue;
        }
        const TextStyle style = set_style(span);
        for (std::string_view rest = span.text; !rest.empty();) {
            const std::string_view word = rest.substr(0, word_length(canvas, rest, style, width));
            rest.remove_prefix(word.size());
            const std::string_view shown = word.substr(0, word.find('\n'));
            make_room(canvas.width(shown.substr(0, shown.find(' ')), style));
            words.push_back({&span, shown, x, canvas.width(shown, style), line});
            x += words.back().width;
            if (word.ends_with(' ') || word.ends_with('\n')) word_start = words.size();
            if (word.ends_with('\n')) {
                ++line;
                x = 0;
            }
        }
    }

    std::vector<Fragment> fragments;
    for (const Fragment& word : words) {
        if (fragments.empty() || fragments.back().span != word.span || fragments.back().line != word.line) {
            fragments.push_back(word);
        } else {
            fragments.back().text = {fragments.back().text.data(), fragments.back().text.size() + word.text.size()};
            fragments.back().width += word.width;
        }
    }
    return fragments;
}

std::string as_read_aloud(const std::vector<Span>& spans) {
    std::string text;
    for (const Span& span : spans) {
        if (span.script != Span::Script::None) text += span.script == Span::Script::Super ? '^' : '_';
        text += span.text;
    }
    return text;
}

float line_height(const std::vector<Span>& spans) {
    float size = 0;
    for (const Span& span : spans) size = std::max(size, span.style.size);
    return size * 1.42F;
}

float formula_scale(const Fragment& fragment) {
    const float natural = fragment.span->formula->width;
    return natural > fragment.width ? fragment.width / natural : 1;
}

/// From the top of the paragraph.
struct LinePlace {
    float middle = 0;
    float bottom = 0;
};

/// A line is as high as the type asks, unless a formula on it needs more.
std::vector<LinePlace> place_lines(const std::vector<Fragment>& fragments, float pitch) {
    std::vector<LinePlace> lines;
    auto fragment = fragments.begin();
    for (Index line = 0; fragment != fragments.end(); ++line) {
        float above = pitch / 2;
        float below = pitch / 2;
        for (; fragment != fragments.end() && fragment->line == line; ++fragment) {
            const Span& span = *fragment->span;
            if (!span.formula) continue;
            const float drop = Fonts::baseline_drop * span.style.size;
            above = std::max(above, span.formula->ascent * formula_scale(*fragment) - drop + 1);
            below = std::max(below, span.formula->descent * formula_scale(*fragment) + drop + 1);
        }
        const float top = lines.empty() ? 0 : lines.back().bottom;
        lines.push_back({top + above, top + above + below});
    }
    return lines;
}

}  // namespace

float prose_height(const Canvas& canvas, float width, const std::vector<Span>& spans) {
    const std::vector<LinePlace> lines = place_lines(break_lines(canvas, width, spans), line_height(spans));
    return lines.empty() ? 0 : lines.back().bottom;
}

float prose_width(const Canvas& canvas, const std::vector<Span>& spans) {
    float width = 0;
    for (const Span& span : spans)
        width +=
            span.formula ? span.formula->width + span.formula->room_after : canvas.width(span.text, set_style(span));
    return width;
}

float draw_prose(Canvas& canvas, Rect area, const std::vector<Span>& spans) {
    if (canvas.interactive()) canvas.drawing.paragraphs.push_back(as_read_aloud(spans));
    const float pitch = line_height(spans);
    const std::vector<Fragment> fragments = break_lines(canvas, area.w, spans);
    const std::vector<LinePlace> lines = place_lines(fragments, pitch);
    for (const Fragment& fragment : fragments) {
        const Span& span = *fragment.span;
        const float middle = area.y + lines[static_cast<std::size_t>(fragment.line)].middle;
        const Rect box{area.x + fragment.x, middle - pitch / 2, fragment.width, pitch};
        const float baseline = middle + Fonts::baseline_drop * span.style.size;
        if (span.formula)
            span.formula->draw(canvas, {box.x, std::round(baseline)}, formula_scale(fragment), span.hit.has_value());
        if (!canvas.shows(box)) continue;
        if (span.background.a > 0) canvas.fill(box.inset(-1.5F, 1), span.background, 3);
        const float lift = span.script == Span::Script::Super ? -0.3F : span.script == Span::Script::Sub ? 0.28F : 0;
        canvas.text(Point{box.x, middle + lift * span.style.size}, fragment.text, set_style(span));
        if (span.underlined) canvas.fill({box.x, std::round(baseline) + 2, box.w, 1}, span.style.colour);
        if (span.struck) canvas.fill({box.x, std::round(middle) + 1, box.w, 1}, span.style.colour);
        if (span.hit && (!span.formula || span.hit->is_clickable())) canvas.hit(box.inset(-1.5F, 1), *span.hit);
        if (span.hit_at) canvas.hit(box.inset(-1.5F, 1), span.hit_at);
    }
    return lines.empty() ? 0 : lines.back().bottom;
}

void cut_paragraph(Canvas& canvas, Rect& area, const std::vector<Span>& spans, float gap) {
    area.cut_top(draw_prose(canvas, area, spans), gap);
}

void cut_section(Canvas& canvas, Rect& area, std::string_view title, std::string tip) {
    Rect row = area.cut_top(18, 2);
    canvas.tip(row, std::move(tip));
    row.cut_left(canvas.text(row, title, canvas.note().in(canvas.palette.ink).bold()), 8);
    canvas.fill({row.x, row.centre().y, row.w, 1}, canvas.palette.rule);
}

void cut_bullet(Canvas& canvas, Rect& area, const std::vector<Span>& spans) {
    draw_prose(canvas, area, {{"•", spans.front().style.in(canvas.palette.soft_ink)}});
    area.cut_top(draw_prose(canvas, {area.x + 12, area.y, area.w - 12, 0}, spans), 3);
}

void write_fitting(Canvas& canvas, Rect box, std::initializer_list<std::string> texts, const TextStyle& style) {
    for (const std::string& text : texts) {
        if (canvas.width(text, style) > box.w - 2) continue;
        canvas.text(box, text, style);
        return;
    }
}

TextStyle shrunk_to_fit(const Canvas& canvas, std::string_view text, const TextStyle& style, float width, float least) {
    const float natural = canvas.width(text, style);
    // By halves, so that it does not ask for glyphs of ever new sizes.
    return natural <= width ? style : style.sized(std::max(least, std::floor(2 * style.size * width / natural) / 2));
}

}  // namespace blockscope
