#include "app/figures/code/code.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "app/draw/text/chips.h"
#include "app/draw/text/prose.h"
#include "app/session/pytorch/model_code.h"
#include "app/session/runs/stepping.h"

namespace blockscope {
namespace {

struct CodeListing {
    std::vector<CodeLine> lines;
    /// For each line, where its comment or docstring starts; its length if it has none.
    std::vector<std::size_t> remarks;
    std::optional<InputError> refusal;
};

CodeListing list_code(const Run& run) {
    constexpr std::string_view quotes = R"(""")";
    CodeListing listing;
    try {
        listing.lines = model_code(run);
    } catch (const InputError& error) {
        listing.refusal = error;
    }
    bool in_docstring = false;
    for (const CodeLine& line : listing.lines) {
        const std::size_t opening = line.text.find(quotes);
        listing.remarks.push_back(in_docstring ? 0 : std::min({opening, line.text.find('#'), line.text.size()}));
        if (opening != std::string::npos && line.text.rfind(quotes) == opening) in_docstring = !in_docstring;
    }
    return listing;
}

float draw_code_refusal(Canvas& canvas, Rect area, const InputError& refusal) {
    cut_paragraph(canvas, area, {{refusal.what(), canvas.body()}}, 10);
    for (const Fix& fix : refusal.fixes()) {
        Rect row = area.cut_top(chip_height, 6);
        cut_chips(canvas, row, {{"Leave that out", {fix}, false, fmt::format("Sets {}={}", fix.key, fix.value)}});
    }
    return area.y;
}

/// The largest size, within bounds, at which every line's code fits. Comments may be cut short.
TextStyle code_style(const Canvas& canvas, const CodeListing& listing, float width) {
    constexpr std::size_t gutter_letters = 6;
    const TextStyle largest{13, canvas.palette.ink, Face::Mono};
    const auto letters = static_cast<float>(std::ranges::max(listing.remarks) + gutter_letters);
    return largest.sized(std::clamp(largest.size * width / (letters * canvas.width("m", largest)), 11.0F, 13.0F));
}

void draw_code_line(Canvas& canvas, Rect row, std::string_view text, std::size_t remark, const TextStyle& style) {
    const bool declares = text.starts_with("class ");
    const float used = canvas.text(row, text.substr(0, remark), declares ? style.in(canvas.palette.link) : style);
    row.cut_left(used);
    if (remark < text.size() && row.w > 0) canvas.text(row, text.substr(remark), style.in(canvas.palette.soft_ink));
}

float draw_code(Canvas& canvas, Rect area, const View& view) {
    const auto listing = view.run.remember("PyTorch code", [&] { return list_code(view.run); });
    if (const auto& refusal = listing->refusal) return draw_code_refusal(canvas, area, *refusal);

    const TextStyle style = code_style(canvas, *listing, area.w);
    const float gutter = canvas.width("0000", style);
    const Colour colour = canvas.palette.of(view.cursor());
    std::optional<Rect> lit;
    for (std::size_t i = 0; i < listing->lines.size(); ++i) {
        const CodeLine& line = listing->lines[i];
        const Rect row = area.cut_top(style.size + 6);
        const bool is_lit = carries_out(line, view.run, view.focus.cursor);
        if (is_lit) {
            const float top = lit.value_or(row).y;
            lit = Rect{row.x, top, row.w, row.bottom() - top};
            canvas.fill(row, canvas.palette.tint(colour, 0.2F));
            canvas.fill({row.x, row.y, 3, row.h}, colour);
        }
        if (!canvas.shows(row)) continue;
        Rect text = row;
        const Colour number = is_lit ? canvas.palette.ink : canvas.palette.faint_ink;
        canvas.text(text.cut_left(gutter, 12), std::to_string(i + 1), style.in(number).right());
        draw_code_line(canvas, text, line.text, listing->remarks[i], style);
        if (line.steps.empty()) continue;
        canvas.hit(row, [listing, &line, view](Point /*at*/) {
            const std::optional<Index> step = step_of_line(line, view);
            if (!step) return Hit{};
            return Hit{move_to(view, *step), "Go to " + view.graph()[view.graph().steps[*step]].name};
        });
    }
    // With the lines around it, so that it is not left at the panel's edge.
    if (lit) canvas.drawing.followed = lit->inset(0, -4 * (style.size + 6));
    return area.y;
}

std::string code_subtitle(const View& view) {
    return "model.py · " + view.cursor().name;
}

}  // namespace

Figure code_figure() {
    return {"code", "Code",
            "The open model as PyTorch code. The lit line computes the step at the cursor. Click a line to go to its "
            "step.",
            code_subtitle, draw_code};
}

}  // namespace blockscope
