#include <fmt/core.h>

#include <cmath>

#include "app/draw/chart/bar.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/point_labels.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// One head of width 2 at the chosen token, as the run recorded it.
struct HeadInPlane {
    struct Key {
        Index position = 0;
        Point key;
        Point value;
        float score = 0;
        float weight = 0;
    };

    Point query;
    Point mix;
    std::vector<Key> keys;
};

HeadInPlane head_in_plane(const Run& run, const Focus& focus, HeadChoice chosen) {
    const HeadRecord& head = run.graph().calls[focus.token_call].blocks[chosen.block].heads[chosen.head];
    const auto cell = [&](PlaneRef of, Index row, Index column) {
        return run.trace()[of.node].at({of.plane, row, column});
    };
    const auto arrow = [&](PlaneRef of, Index row) { return Point{cell(of, row, 0), cell(of, row, 1)}; };
    HeadInPlane found{arrow(head.query, focus.token_row), arrow(head.output, focus.token_row)};
    const Dim& keys = run.graph()[head.scores.node].shape.columns;
    for (Index i = 0; i < keys.size; ++i) {
        const float score = cell(head.scores, focus.token_row, i);
        if (score != -INFINITY)
            found.keys.push_back({keys.first + i, arrow(head.keys, i), arrow(head.values, i), score,
                                  cell(head.pattern, focus.token_row, i)});
    }
    return found;
}

/// A square with 0 in its middle.
struct Plane {
    Rect box;
    float reach = 1;

    Point place(Point vector) const {
        const auto along = [&](float value) {
            return std::isfinite(value) ? std::clamp(value / reach, -1.0F, 1.0F) * box.w / 2 : 0;
        };
        return {box.centre().x + along(vector.x), box.centre().y - along(vector.y)};
    }
    Point vector_at(Point at) const {
        const auto along = [&](float offset) {
            return std::round(std::clamp(2 * offset / box.w, -1.0F, 1.0F) * reach * 100) / 100;
        };
        return {along(at.x - box.centre().x), along(box.centre().y - at.y)};
    }
};

float reach_of(Point vector) {
    const float reach = std::max(std::abs(vector.x), std::abs(vector.y));
    return std::isfinite(reach) ? reach : 0;
}

Plane draw_plane(Canvas& canvas, Rect area, std::string_view title, float largest) {
    canvas.text(area.cut_top(18, 3), title, canvas.body().bold());
    const float side = std::min(area.w, area.h);
    const Plane plane{{area.x, area.y, side, side}, std::max(0.5F, std::ceil(largest * 2.6F) / 2)};
    const Rect& box = plane.box;
    canvas.outline(box, canvas.palette.rule, 1, 4);
    canvas.line({{box.x, box.centre().y}, {box.right(), box.centre().y}}, canvas.palette.rule);
    canvas.line({{box.centre().x, box.y}, {box.centre().x, box.bottom()}}, canvas.palette.rule);
    canvas.text(Rect{box.x, box.bottom() + 2, box.w, 14},
                fmt::format("the head's two columns, each from −{0} to {0}", number_text(plane.reach, 3)),
                canvas.tick());
    return plane;
}

Point draw_vector(Canvas& canvas, const Plane& plane, Point vector, Colour colour, float stroke) {
    const Point from = plane.box.centre();
    const Point tip = plane.place(vector);
    const float length = std::hypot(tip.x - from.x, tip.y - from.y);
    const float shaft = length > 8 ? 1 - 6 / length : 0;
    canvas.line({from, {from.x + (tip.x - from.x) * shaft, from.y + (tip.y - from.y) * shaft}}, colour, stroke);
    canvas.arrow_head(from, tip, colour, 6 + 1.5F * stroke);
    return tip;
}

/// Sets the query's two cells by hand or, with no vector, takes that back.
Changes move_query(const View& view, HeadChoice chosen, std::optional<Point> vector) {
    const PlaneRef query = view.graph().calls[view.focus.token_call].blocks[chosen.block].heads[chosen.head].query;
    std::vector<Edit> edits = view.run.request.setup.edits;
    for (const Index column : {0, 1}) {
        Edit edit = edit_of(view.graph(), {query.node, {query.plane, view.focus.token_row, column}}, 0);
        std::erase_if(edits, [&](const Edit& other) { return other.tensor == edit.tensor && other.cell == edit.cell; });
        if (!vector) continue;
        edit.value = column == 0 ? vector->x : vector->y;
        edits.push_back(edit);
    }
    Changes changes = choose_head(chosen);
    changes.push_back(setting::edits.to(edits_text(edits)));
    return changes;
}

/// The keys with the query, or the values with their mix. The scale is the untouched run's, so a drag does not change
/// it.
Plane draw_arrows(Canvas& canvas, Rect area, const View& view, const HeadInPlane& head, const HeadInPlane& plain,
                  bool of_keys) {
    const auto vector_of = of_keys ? &HeadInPlane::Key::key : &HeadInPlane::Key::value;
    float largest = of_keys ? reach_of(plain.query) : 0;
    for (const HeadInPlane::Key& each : plain.keys) largest = std::max(largest, reach_of(each.*vector_of));
    const Plane plane =
        draw_plane(canvas, area, of_keys ? "1  The query and the keys" : "3  The values and their mix", largest);
    const Colour own = canvas.palette.attention;
    std::vector<PointLabel> labels{{{}, of_keys ? "query" : "mix", canvas.body().in(own).bold()}};
    for (const HeadInPlane::Key& each : head.keys) {
        const float stroke = 1.2F + (each.weight > 0 ? 2.5F * std::min(each.weight, 1.0F) : 0);
        labels.push_back({draw_vector(canvas, plane, each.*vector_of, canvas.palette.soft_ink, stroke),
                          view.run.token_at(each.position), canvas.body()});
    }
    labels.front().at = draw_vector(canvas, plane, of_keys ? head.query : head.mix, own, 3.5F);
    if (of_keys && canvas.interactive()) {
        const Point tip = labels.front().at;
        canvas.outline({tip.x - 9, tip.y - 9, 18, 18}, own, 1.5F, 9);
    }
    draw_point_labels(canvas, plane.box, labels, 9, plane.box.centre());
    return plane;
}

float draw_scores(Canvas& canvas, Rect area, const View& view, const HeadInPlane& head) {
    canvas.text(area.cut_top(18, 3), "2  Scores and weights", canvas.body().bold());
    const auto draw_row = [&](const TextStyle& style, const std::string& word, const std::string& score,
                              const std::string& weight) {
        Rect row = area.cut_top(24);
        canvas.text(row.cut_left(row.w * 0.24F, 4), word, style);
        canvas.text(row.cut_left(50, 10), score, style.right());
        canvas.text(row.cut_right(44, 6), weight, style.right());
        return row.inset(0, 6);
    };
    draw_row(canvas.note(), "key", "score", "weight");
    for (const HeadInPlane::Key& each : head.keys) {
        const Rect track = draw_row(canvas.body(), view.run.token_at(each.position), fixed_text(each.score, 2),
                                    percent_text(each.weight));
        draw_share_bar(canvas, track, each.weight, canvas.palette.attention);
    }
    area.cut_top(6);
    cut_paragraph(canvas, area,
                  {{fmt::format("The query is ({}, {}).\nThe mix is ({}, {}).", fixed_text(head.query.x, 2),
                                fixed_text(head.query.y, 2), fixed_text(head.mix.x, 2), fixed_text(head.mix.y, 2)),
                    canvas.note()}});
    return area.y;
}

float draw_query_key(Canvas& canvas, Rect area, const View& view) {
    const Spec& spec = view.run.spec();
    const bool usual_scores =
        !spec.has_latent() && spec.score_scale == 0 && spec.score_cap == 0 && !spec.attention_sinks;
    if (spec.head_width != 2 || !usual_scores) {
        cut_caption(canvas, area, "Only a head of width 2 fits in a plane.",
                    spec.head_width == 2
                        ? "This model's heads make their scores in a way that this picture does not show."
                        : fmt::format("This model's heads have {} each. The arithmetic is the same at any width.",
                                      counted(spec.head_width, "column")));
        cut_chip_rows(canvas, area, "",
                      {{"Open the six-column model, whose heads have width 2", changes_to_open(view.scene, "six")}});
        return area.y;
    }
    const std::optional<HeadChoice> chosen = chosen_head(view);
    if (!chosen) return draw_missing(canvas, area, "");
    const HeadInPlane head = head_in_plane(view.run, view.focus, *chosen);
    const HeadInPlane plain = head_in_plane(untouched(view.run), view.focus, *chosen);

    std::vector<ChipGroup> groups = head_chips(view, *chosen);
    groups.push_back({"Query of"});
    for (Index position = std::max<Index>(0, view.focus.token - 6);
         position < std::min(view.call().tokens.end(), std::max<Index>(view.focus.token + 3, 9)); ++position)
        groups.back().chips.push_back(
            {view.run.token_at(position), select_token(position), position == view.focus.token});
    groups.push_back(
        {"",
         {{"Put the query back", head.query != plain.query ? move_query(view, *chosen, std::nullopt) : Changes{}}}});
    cut_chip_groups(canvas, area, groups);
    cut_caption(canvas, area,
                canvas.interactive() ? "Drag the query. A key that points its way gets more of the attention."
                                     : "A key that points the query's way gets more of the attention.",
                "A score is query · key ÷ √2. Softmax turns the scores into weights, and the mix is the sum of the "
                "values times their weights.");

    const bool across = area.w > 680;
    const float side = across ? std::clamp(area.h - 40, 160.0F, area.w * 0.34F) : std::min(area.w, 300.0F);
    const auto cut_square = [&](bool at_left) {
        if (!across) return area.cut_top(side + 21, 24);
        const Rect column = at_left ? area.cut_left(side, 24) : area.cut_right(side, 24);
        return Rect{column.x, column.y, side, side + 21};
    };
    const Plane keys = draw_arrows(canvas, cut_square(true), view, head, plain, true);
    const auto move_to_pointer = [view, keys, chosen](Point at) {
        return move_query(view, *chosen, keys.vector_at(at));
    };
    canvas.hit(keys.box, [move_to_pointer](Point at) {
        return Hit{move_to_pointer(at), "", {at.x - 3, at.y - 3, 6, 6}};
    });
    canvas.drawing.viewports.push_back({keys.box, [move_to_pointer](Point at, Point drag, float /*wheel*/) {
                                            return drag == Point{} ? Changes{} : move_to_pointer(at);
                                        }});
    if (!across) area.cut_top(draw_scores(canvas, area, view, head) - area.y, 8);
    const Plane values = draw_arrows(canvas, cut_square(false), view, head, plain, false);
    return std::max(values.box.bottom() + 16, across ? draw_scores(canvas, area, view, head) : 0);
}

}  // namespace

Figure query_key_figure() {
    return {"query-key", "Query and key",
            "A head of width 2, drawn as arrows. Moving the query edits the run, so every panel follows.",
            fixed_subtitle("How does a head choose where to look?"), magnified_figure<draw_query_key>};
}

}  // namespace blockscope
