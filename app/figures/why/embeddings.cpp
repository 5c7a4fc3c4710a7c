#include <fmt/core.h>

#include <algorithm>

#include "app/draw/chart/bar.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/point_labels.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index marked_neighbours = 8;

Hit centre_on(const Run& run, Index token) {
    return {{setting::logit.to(token)},
            fmt::format("{}, id {}. Click for its neighbours.", quoted_word(run, token), token)};
}

void draw_embedding_points(Canvas& canvas, Rect area, const Run& run, Index centre, const Neighbourhood& found) {
    const Palette& palette = canvas.palette;
    canvas.outline(area, palette.rule, 1, 4);
    std::vector<Point> points;
    for (const auto& [x, y] : found.map.points) points.push_back({x, y});
    const Rect bounds = bounds_of(points);
    const Rect inside = area.inset(36, 20);
    const auto place_of = [&](Index token) {
        const Point point = points[std::ranges::find(found.tokens, token) - found.tokens.begin()];
        return Point{inside.x + inside.w * (bounds.w > 0 ? (point.x - bounds.x) / bounds.w : 0.5F),
                     inside.bottom() - inside.h * (bounds.h > 0 ? (point.y - bounds.y) / bounds.h : 0.5F)};
    };
    std::vector<PointLabel> labels{{place_of(centre), run.word(centre), canvas.body().sized(15).bold()}};
    for (Index rank = 0; rank < std::ssize(found.nearest); ++rank) {
        const Index token = found.nearest[rank].token;
        const bool near = rank < marked_neighbours;
        const Point at = place_of(token);
        if (near) canvas.line({labels.front().at, at}, palette.rule);
        canvas.dot(at, near ? 3.5F : 2.5F, near ? palette.ink : palette.faint_ink);
        canvas.hit({at.x - 6, at.y - 6, 12, 12}, centre_on(run, token));
        labels.push_back({at, run.word(token), near ? canvas.body() : canvas.tick(), near});
    }
    canvas.dot(labels.front().at, 7, palette.card);
    canvas.dot(labels.front().at, 5.5F, palette.ink);
    draw_point_labels(canvas, area, labels, 5, labels.front().at);
}

float draw_neighbours(Canvas& canvas, Rect area, const Run& run, const Neighbourhood& found) {
    cut_section(canvas, area, canvas.plain ? "Most alike (1 = the same)" : "Nearest, by cosine",
                "The cosine is 1 for two rows that point the same way, and 0 for two at a right angle.");
    for (const Neighbour& neighbour :
         std::span(found.nearest).first(std::min<Index>(marked_neighbours, std::ssize(found.nearest)))) {
        Rect row = area.cut_top(24);
        canvas.hit(row, centre_on(run, neighbour.token));
        canvas.text(row.cut_right(40, 6), fixed_text(neighbour.cosine, 2), canvas.body().right());
        draw_share_bar(canvas, row.cut_right(row.w * 0.4F, 6).inset(0, 7), neighbour.cosine, canvas.palette.soft_ink);
        canvas.text(row, run.word(neighbour.token), canvas.body());
    }
    return area.y;
}

float draw_embeddings(Canvas& canvas, Rect area, const View& view) {
    const Run& run = view.run;
    const Index centre = chosen_metric(view, run.inference.ids()[view.focus.token]).answer;
    std::vector<Chip> chips;
    for (Index position = std::max<Index>(0, view.call().tokens.end() - 16); position < view.call().tokens.end();
         ++position) {
        const Index id = run.inference.ids()[position];
        if (std::ranges::count(chips, run.word(id), &Chip::label) == 0)
            chips.push_back({run.word(id), {setting::logit.to(id)}, id == centre});
    }
    chips.push_back({"Find a token…", {setting::find_token.to(true), setting::find_against.reset()}});
    cut_chip_groups(canvas, area, {{"Near", chips}});
    const Finding<Neighbourhood> found = neighbourhood(view, centre);
    if (!found.current) return draw_missing(canvas, area, found.problem);
    if (found.value->nearest.empty())
        return draw_missing(canvas, area, "There is no other token to set this one beside.");

    cut_caption(canvas, area,
                fmt::format("The embedding nearest to {} is that of {}.", quoted_word(run, centre),
                            quoted_word(run, found.value->nearest.front().token)),
                fmt::format("Each token is a row of {}. The map shows {} along the two directions in which they differ "
                            "most, which hold {} of their spread.",
                            counted(run.spec().width, "number"), counted(std::ssize(found.value->tokens), "token"),
                            percent_text(found.value->map.share_shown)));
    area.h = std::max(area.h, 220.0F);
    const Rect list = area.w > 560 ? area.cut_right(std::min(area.w * 0.26F, 260.0F), 24)
                                   : Rect{area.x, area.bottom() + 10, area.w, 0};
    draw_embedding_points(canvas, area, run, centre, *found.value);
    return std::max(area.bottom(), draw_neighbours(canvas, list, run, *found.value));
}

}  // namespace

Figure embeddings_figure() {
    return {"embeddings", "Embeddings",
            "A map of the rows that the tokens start as. A flat map distorts, so the list gives the true neighbours.",
            fixed_subtitle("Which words does the model treat alike?"), magnified_figure<draw_embeddings>};
}

}  // namespace blockscope
