#include "app/figures/common/captions.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/draw/text/prose.h"
#include "app/session/models/library.h"
#include "app/session/runs/narration.h"

namespace blockscope {

std::string quoted_token(const View& view) {
    return "“" + view.run.token_at(view.focus.token) + "”";
}

std::function<std::string(const View&)> fixed_subtitle(std::string text) {
    return [text = std::move(text)](const View& /*view*/) { return text; };
}

std::string wiring_subtitle(const View& view) {
    return wiring_summary(view.run.spec());
}

std::string after_token(const View& view) {
    return "after " + quoted_token(view);
}

std::string block_and_token(const View& view) {
    const std::string place = place_text(view.run.spec(), view.block().place);
    return fmt::format("{}{}token {} ({})", place, place.empty() ? "" : " · ", view.focus.token + 1,
                       view.run.token_at(view.focus.token));
}

std::string block_token_and_head(const View& view) {
    return fmt::format("{} · head {}", block_and_token(view), view.focus.head + 1);
}

void cut_caption(Canvas& canvas, Rect& area, const std::string& finding, const std::string& method) {
    const TextStyle large = canvas.body().sized(15).bold();
    if (canvas.plain) return cut_paragraph(canvas, area, {{finding, large}}, 10);
    // A narrow panel wraps them, and keeps room for that.
    const float lines = area.w < 560 ? 2 : 1;
    area.cut_top(std::max(draw_prose(canvas, area, {{finding, large}}), lines * 21.5F), 1);
    area.cut_top(std::max(draw_prose(canvas, area, {{method, canvas.note()}}), lines * 17.5F), 8);
}

float draw_missing(Canvas& canvas, Rect area, const std::string& problem) {
    canvas.drawing.is_unfinished = canvas.drawing.is_unfinished || problem.empty();
    const Colour colour = problem.empty() ? canvas.palette.soft_ink : canvas.palette.warning;
    cut_paragraph(canvas, area, {{problem.empty() ? "Working it out…" : problem, canvas.body().sized(14).in(colour)}});
    return area.y;
}

}  // namespace blockscope
