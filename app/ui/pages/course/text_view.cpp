#include "app/ui/pages/course/text_view.h"

#include <cmath>
#include <numeric>

#include "app/course/answers/typed_text.h"
#include "app/course/format/tensor_names.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/course_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float text_block_gap = 9;

float spans_width(const Canvas& canvas, const std::vector<Span>& spans) {
    float width = 0;
    for (const Span& span : spans)
        width += canvas.width(span.text, span.style) * (span.script == Span::Script::None ? 1 : 0.75F);
    return width;
}

std::string unbroken(const std::string& words) {
    return with_replaced(words, " ", "\u00a0");
}

/// The glossary's name for the term that a region looks up; empty if it does something else.
std::string term_looked_up(const Drawing::Region& region) {
    const Changes changes = region.at(region.rect.centre()).changes;
    return !changes.empty() && changes[0].key == setting::glossary.key ? changes[0].value : "";
}

/// Draws `inside`, which returns its bottom, and then slips a box beneath it.
template <class Draw>
void cut_boxed(Canvas& canvas, Rect& area, Colour colour, Point margin, const Draw& inside) {
    auto& marks = canvas.drawing.marks;
    const auto beneath = std::ssize(marks);
    const float height = inside(area.inset(margin.x, margin.y)) + margin.y - area.y;
    marks.insert(marks.begin() + beneath, Drawing::Box{area.cut_top(height, text_block_gap), colour, 7});
}

}  // namespace

Colour colour_of_term(const Palette& palette, const GlossaryTerm& term) {
    const std::array colours{palette.ink, palette.stream, palette.norm, palette.attention, palette.ffn, palette.link};
    return colours.at(static_cast<std::size_t>(term.colour));
}

const GlossaryTerm* term_at(const Canvas& canvas, const Course& course, Point point) {
    for (const Drawing::Region& region : canvas.drawing.regions) {
        if (!region.rect.contains(point)) continue;
        if (const std::string name = term_looked_up(region); !name.empty()) return course.find_term(name);
    }
    return nullptr;
}

void underline_terms(Canvas& canvas) {
    for (const Drawing::Region& region : canvas.drawing.regions) {
        if (term_looked_up(region).empty()) continue;
        const Rect words = region.rect.inset(1.5F, 0);
        canvas.fill({words.x, std::round(words.bottom()) - 1, words.w, 1},
                    canvas.palette.tint(canvas.palette.faint_ink, 0.6F));
    }
}

std::vector<Span> TextSetter::spans(const TextLine& line, TextStyle style) const {
    std::vector<Span> all;
    for (const TextRun& run : line) {
        Span span{run.text, run.strong ? style.bold() : style};
        span.script = static_cast<Span::Script>(run.script);
        constexpr std::size_t short_formula = 16;
        if (run.formula && run.text.size() <= short_formula) span.text = unbroken(run.text);
        if (run.code) {
            span.style = {style.size * 0.9F, style.colour, Face::Mono};
            span.background = canvas.palette.tint(canvas.palette.faint_ink, 0.16F);
            span.text = unbroken(run.text);
        }
        if (const GlossaryTerm* term = run.term.empty() ? nullptr : course.find_term(run.term)) {
            span.style.colour = colour_of_term(canvas.palette, *term);
            if (!run.formula && !run.code) span.style.face = Face::Bold;
            span.hit = Hit{{setting::glossary.to(term->name)},
                           term->name + ": " + plain_text(parse_markdown(term->meaning.text))};
            // The heads' hues are too pale for type, so a head's name stands on its hue.
            const std::optional<Index> head = parse_integer(run.term.substr(run.term.rfind(' ') + 1));
            if (term->name == "head" && head && *head >= 1) {
                span.text = unbroken(run.text);
                span.style.colour = style.colour;
                span.background = canvas.palette.tint(canvas.palette.head(*head - 1), 0.35F);
            }
        }
        all.push_back(std::move(span));
    }
    return all;
}

void TextSetter::cut_formula(Rect& area, const TextBlock& block) const {
    cut_boxed(canvas, area, canvas.palette.well, {8, 8}, [&](Rect inside) {
        float widest = 1;
        for (const TextLine& line : block.lines) widest = std::max(widest, spans_width(canvas, spans(line)));
        const float scale = std::clamp((inside.w - 4) / widest, 0.8F, 1.07F);
        inside.cut_left(std::max(0.0F, (inside.w - widest * scale) / 2 - 1));
        for (const TextLine& line : block.lines)
            cut_paragraph(canvas, inside, spans(line, canvas.body().sized(size * scale)), 2);
        return inside.y - 2;
    });
}

void TextSetter::cut_listing(Rect& area, const TextBlock& block) const {
    cut_boxed(canvas, area, canvas.palette.well, {4, 6}, [&](Rect inside) {
        TextStyle style{size * 0.9F, canvas.palette.ink, Face::Mono};
        float widest = 1;
        for (const TextLine& line : block.lines) widest = std::max(widest, canvas.width(plain_text(line), style));
        style.size *= std::clamp((inside.w - 18) / widest, 0.75F, 1.0F);
        for (std::size_t i = 0; i < block.lines.size(); ++i) {
            const Rect row = inside.cut_top(style.size * 1.55F);
            std::vector<NodeId> nodes;
            for (const std::string& op : block.ops[i]) {
                for (const NodeId id : matching_nodes(view.graph(), view.focus.call, op)) nodes.push_back(id);
            }
            const bool lit = std::find(nodes.begin(), nodes.end(), view.focus.cursor) != nodes.end();
            if (lit) {
                const Colour colour = canvas.palette.role(view.cursor().role);
                canvas.fill(row, canvas.palette.tint(colour, 0.24F), 3);
                canvas.fill({row.x, row.y, 3, row.h}, colour, 1);
            }
            const std::string code = plain_text(block.lines[i]);
            canvas.drawing.paragraphs.push_back(code);
            const std::size_t comment = std::min(code.find('#'), code.size());
            Rect rest = row.inset(8, 0);
            rest.cut_left(canvas.text(rest, code.substr(0, comment), style));
            canvas.text(rest, code.substr(comment), style.in(canvas.palette.soft_ink));
            if (nodes.empty()) continue;
            // In a model of several blocks, the line's op in the block that the cursor is in.
            const auto near =
                std::find_if(nodes.begin(), nodes.end(), [&](NodeId id) { return view.block().nodes.contains(id); });
            canvas.hit(row,
                       Hit{move_to(view, step_at_or_before(view.graph(), near != nodes.end() ? *near : nodes.front())),
                           "Go to this line's op"});
        }
        return inside.y;
    });
}

void TextSetter::cut_table(Rect& area, const TextBlock& block) const {
    constexpr float padding = 10;
    const auto cell_spans = [&](std::size_t i, float scale) {
        const TextStyle style = canvas.body().sized(size * 0.92F * scale);
        return spans(block.lines[i], i < block.columns ? style.bold() : style);
    };
    std::vector<float> widths(block.columns);
    for (std::size_t i = 0; i < block.lines.size(); ++i)
        widths[i % block.columns] =
            std::max(widths[i % block.columns], spans_width(canvas, cell_spans(i, 1)) + padding);
    const float natural = std::accumulate(widths.begin(), widths.end(), 0.0F);
    const float scale = std::clamp(area.w / natural, 0.82F, 1.0F);
    // Where the table is still too wide, its widest columns wrap.
    float widest = area.w;
    const auto total = [&] {
        return std::accumulate(widths.begin(), widths.end(), 0.0F,
                               [&](float sum, float each) { return sum + std::min(each * scale, widest); });
    };
    while (total() > area.w + 0.5F && widest > 20) widest -= 2;
    const float spare = std::clamp((area.w - total()) / static_cast<float>(block.columns), 0.0F, 24.0F);

    for (std::size_t first = 0; first < block.lines.size(); first += block.columns) {
        Rect row = area;
        float height = 0;
        for (std::size_t column = 0; column < block.columns && first + column < block.lines.size(); ++column) {
            Rect cell = row.cut_left(std::min(widths[column] * scale, widest) + spare).inset(3, 2);
            const std::vector<Span> text = cell_spans(first + column, scale);
            const bool numeric =
                column > 0 &&
                plain_text(block.lines[block.lines.size() - block.columns + column]).find_first_of("0123456789∞") < 4;
            if (numeric) cell.cut_left(std::max(0.0F, cell.w - spans_width(canvas, text) - 1));
            height = std::max(height, draw_prose(canvas, cell, text));
        }
        area.cut_top(height + 4);
        canvas.fill({area.x, area.y, row.x - area.x, 1}, first == 0 ? canvas.palette.faint_ink : canvas.palette.rule);
    }
    area.cut_top(text_block_gap + 2);
}

void TextSetter::cut(Rect& area, const RichText& text) const {
    for (const TextBlock& block : text) {
        switch (block.kind) {
            case TextBlock::Kind::Paragraph: cut_paragraph(canvas, area, spans(block.lines[0]), text_block_gap); break;
            case TextBlock::Kind::Heading:
                cut_paragraph(canvas, area, spans(block.lines[0], canvas.body().sized(size).bold()), 3);
                break;
            case TextBlock::Kind::Formula: cut_formula(area, block); break;
            case TextBlock::Kind::Listing: cut_listing(area, block); break;
            case TextBlock::Kind::Table: cut_table(area, block); break;
            case TextBlock::Kind::Item:
            case TextBlock::Kind::Quote: {
                Rect rest = area;
                const Rect margin = rest.cut_left(block.marker.empty() ? 12 : 20);
                draw_prose(canvas, margin.inset(-2, 0), {{block.marker, canvas.note().sized(size)}});
                const float height = draw_prose(canvas, rest, spans(block.lines[0]));
                if (block.marker.empty()) canvas.fill({area.x, area.y, 3, height}, canvas.palette.rule, 1);
                const bool more_items = &block != &text.back() && (&block + 1)->kind == TextBlock::Kind::Item;
                area.cut_top(height, more_items ? 4 : text_block_gap);
            }
        }
    }
}

void TextSetter::cut_box(Rect& area, Colour colour, const std::string& title, const std::string& note,
                         const RichText& text) const {
    cut_boxed(canvas, area, canvas.palette.tint(colour, 0.1F), {10, 8}, [&](Rect inside) {
        cut_paragraph(
            canvas, inside,
            {{title + "  ", canvas.body().sized(size - 0.5F).bold().in(colour)}, {note, canvas.note().sized(size - 2)}},
            2);
        TextSetter{canvas, course, view, size - 1}.cut(inside, text);
        return inside.y - (text.empty() ? 2 : text_block_gap);
    });
}

void TextSetter::cut_label(Rect& area, const std::string& label) const {
    canvas.text(area.cut_top(size + 2, 2), label, canvas.note().sized(size - 2).bold());
}

}  // namespace blockscope
