#include "app/figures/dataflow/flow_box.h"

#include <fmt/core.h>

#include "app/draw/heatmap/change_marks.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/session/compare/comparison.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

/// A weight has no box, so its gradient and its update are drawn in that of the step that reads it.
NodeId drawn_at(const Graph& graph, NodeId id) {
    if (!Range{0, std::ssize(graph.nodes)}.contains(id) || !graph[id].is_backward()) return id;
    const Mirror& mirror = graph[id].mirror;
    return graph[mirror.of].is_weight() ? mirror.through : mirror.of;
}

/// The inspected node, or else the cursor, if it is drawn in this box.
std::optional<NodeId> singled_out(const View& view, const FlowBox& box) {
    for (const NodeId wanted : {view.focus.trail.back().node, view.focus.cursor}) {
        if (std::ranges::count(box.members, drawn_at(view.graph(), wanted)) > 0) return wanted;
    }
    return std::nullopt;
}

/// The member that otherwise stands for the box.
NodeId main_member(const View& view, const FlowBox& box) {
    const Graph& graph = view.graph();
    const Part lead = graph[box.members.front()].part;
    const bool shows_lead = box.group == &flow_group::qkv || lead == Part::Scores || lead == Part::Logits;
    if (!shows_lead) return box.members.back();
    const auto of_chosen_head = std::find_if(box.members.begin(), box.members.end(),
                                             [&](NodeId id) { return graph[id].place.head == view.focus.head; });
    return of_chosen_head != box.members.end() ? *of_chosen_head : box.members.front();
}

std::string stream_title(const View& view, const FlowBox& box, Fold fold) {
    const Node& node = view.graph()[box.members.back()];
    if (node.part == Part::Adapter) return "Adapter";
    if (box.key == "x" && fold == Fold::Model) return fmt::format("Into pass {}", node.place.pass + 2);
    // The loop's arrow comes back to this box, which holds the embedding in the first pass only.
    const bool looped = view.run.spec().loops > 1 && view.block().place.stage == Stage::Loop;
    if (box.key == "x") return box.members.back() == view.call().embedding && !looped ? "x: embedding" : "Stream x";
    if (node.branch == Role::Attention) return fold == Fold::Model ? "Stream" : "Stream x′";
    if (fold != Fold::Model) return "Stream y";
    const std::string_view stage = node.place.stage == Stage::Loop   ? "layer"
                                   : node.place.stage == Stage::Coda ? "coda"
                                                                     : "prelude";
    return fmt::format("After {} {}{}", stage, node.place.layer + 1, node.place.again ? " again" : "");
}

std::string box_title(const View& view, const FlowBox& box, NodeId shown, Fold fold) {
    const Graph& graph = view.graph();
    if (const NodeId of = graph[shown].mirror.of; of != no_node) {
        const bool whole = !graph[of].is_weight() && graph.backward.value().gradient_of[of] == shown;
        return whole ? "∇ " + box_title(view, box, of, fold) : title_of(view.run, shown);
    }
    const Node& lead = graph[box.members.front()];
    if (box.key == "x" && shown != box.members.back()) return title_of(view.run, shown);
    if (box.key == "x" || lead.part == Part::ResidualAdd) return stream_title(view, box, fold);
    if (fold == Fold::Model && lead.place.layer >= 0 && !box.on_stream)
        return lead.part == Part::Router ? "Experts" : lead.role == Role::Ffn ? "FFN" : "Attention";
    if (fold == Fold::Ops || box.members.size() == 1 || singled_out(view, box)) return title_of(view.run, shown);
    const std::string title = box.group != nullptr ? group_title(*box.group, view.run.spec()) : "";
    return title.empty() ? title_of(view.run, shown) : title;
}

/// All of a batch's heads side by side if they fit, and else the chosen one.
void draw_thumbnail(Canvas& canvas, Rect area, const View& view, NodeId id) {
    const Shape& shape = view.graph()[id].shape;
    const auto planes = static_cast<float>(shape.planes.size);
    const float scale = saturating_scale(view, id);
    const auto fitted = [&](Rect room) {
        const float cell = std::max(room.h / static_cast<float>(shape.rows.size), 3.0F);
        const float w = std::min(room.w, std::min(cell, room.h / 2) * 1.5F * static_cast<float>(shape.columns.size));
        const float h = std::min(room.h, room.h / 2 * static_cast<float>(shape.rows.size));
        return Rect{room.right() - w, room.centre().y - h / 2, w, h};
    };
    if (area.w / planes < 11) return draw_heatmap(canvas, fitted(area), view, focused_sheet(view, id), scale);
    for (Index plane = 0; plane < shape.planes.size; ++plane) {
        const float pitch = (area.w + 2) / planes;
        Rect room{area.x + pitch * static_cast<float>(plane), area.y, pitch - 2, area.h};
        const Rect band = planes > 1 ? room.cut_top(2, 1) : Rect{};
        const Rect grid = fitted(room);
        canvas.fill({grid.x, grid.y - 3, grid.w, band.h},
                    canvas.palette.head((shape.planes.first + plane) * heads_per_plane(view.run, id)));
        draw_heatmap(canvas, grid, view, sheet_of(view.graph(), {id, plane}), scale);
    }
}

void mark_if_changed(Canvas& canvas, Rect rect, const View& view, const FlowBox& box) {
    const auto changed = std::find_if(box.members.rbegin(), box.members.rend(),
                                      [&](NodeId id) { return is_changed(view.run, id) && view.reached(id); });
    if (changed == box.members.rend()) return;
    const TensorGap& gap = view.run.with_baseline->forward[*changed];
    mark_changed_box(
        canvas, rect,
        fmt::format("{}: the interventions changed {} of {} numbers, by up to {}.", title_of(view.run, *changed),
                    gap.differing, gap.compared, number_text(gap.largest, 3)));
}

}  // namespace

NodeId cursor_in_flow(const View& view) {
    return drawn_at(view.graph(), view.focus.cursor);
}

NodeId shown_for(const View& view, NodeId step) {
    const NodeId gradient = view.focus.mirror ? view.graph().backward.value().gradient_of[step] : no_node;
    return gradient != no_node ? gradient : step;
}

bool holds_cursor(const View& view, const FlowBox& box) {
    return std::ranges::count(box.members, cursor_in_flow(view)) > 0;
}

void draw_flow_box(Canvas& canvas, Rect rect, const View& view, const FlowBox& box, Fold fold, float type_scale) {
    if (!canvas.shows(rect)) return;
    const Palette& palette = canvas.palette;
    const NodeId shown = singled_out(view, box).value_or(shown_for(view, main_member(view, box)));
    const Node& node = view.graph()[shown];
    const bool current = holds_cursor(view, box) && (!canvas.plain || view.scene.has(setting::step));
    const bool reached = view.reached(shown);
    const Colour colour = box.key == "x" ? palette.stream : palette.role(node.role);

    canvas.fill(rect, current ? palette.tint(colour, 0.09F) : palette.card, 6);
    canvas.outline(rect, reached ? colour : palette.rule, current ? 2.6F : 1.2F, 6);
    std::string title = box_title(view, box, shown, fold);
    if (node.local_name().starts_with("ffn.shared.") && title.starts_with("FFN ")) title.replace(0, 3, "Shared");
    const bool valued = has_values(view.run) && !canvas.plain;
    const std::string scale =
        valued && reached && node.part != Part::Tokens ? scale_text(node, saturating_scale(view, shown)) : "";
    canvas.hit(rect, [view, shown, scale](Point /*at*/) {
        const Node& own = view.graph()[shown];
        return Hit{move_to_node(view, shown),
                   fmt::format("{}\n{}: {}{}{}", sentence_of(view.run, shown), own.name, shape_text(own.shape, true),
                               scale.empty() ? "" : "\nColours: ", scale)};
    });
    mark_if_changed(canvas, rect, view, box);

    Rect inner = rect.inset(std::min(8.0F, rect.w * 0.05F), std::min(6.0F, rect.h * 0.12F));
    const TextStyle heading = TextStyle{13 * type_scale, reached ? colour : palette.soft_ink}.bold();
    const TextStyle detail = canvas.tick().sized(11 * type_scale);
    if (rect.h > 120 && valued) {
        Rect line = inner.cut_top(22, 4);
        line.cut_left(canvas.text(line, title, heading), 10);
        canvas.text(line, shape_text(node.shape, true), detail.right());
        draw_matrix(canvas, inner, view, focused_sheet(view, shown), "");
        return;
    }
    if (heading.size < 7) return;

    if (canvas.plain) {
        const TextStyle large = heading.sized(std::min(1.25F * heading.size, 0.62F * rect.h));
        canvas.text(inner, title, (canvas.width(title, large) <= inner.w ? large : heading).centred());
        return;
    }
    std::string shape = shape_text(node.shape);
    if (node.place.head >= 0) shape = fmt::format("h{}: {}", node.place.head + 1, shape);
    const auto cut_picture = [&](Rect& from, float words, float min, float max) {
        const float width = std::min(std::max(from.w - words - 5, min), max);
        if (valued && width >= 9) draw_thumbnail(canvas, from.cut_right(width, 4), view, shown);
    };
    const float title_width = canvas.width(title, heading);
    const float shape_width = canvas.width(shape, detail);
    // A low box has one line, and a narrow one has its picture beside the shape alone.
    if (rect.h < 31 * type_scale) {
        const bool with_shape = title_width + shape_width + 6 + (valued ? 20.0F : 0.0F) <= inner.w;
        cut_picture(inner, title_width + (with_shape ? shape_width + 6 : 0), 0, inner.w * 0.42F);
        inner.cut_left(canvas.text(inner, title, heading), 5);
        if (with_shape) canvas.text(inner, shape, detail);
        return;
    }
    const float middle = inner.centre().y;
    if (rect.w < 128 * type_scale) {
        Rect lower{inner.x, middle + 2, inner.w, inner.h / 2 - 1};
        cut_picture(lower, shape_width, 0, inner.w);
    } else {
        const float min = inner.w * 0.16F;
        if (!scale.empty() && shape_width + canvas.width("  " + scale, detail) + 4 + min <= inner.w)
            shape += "  " + scale;
        cut_picture(inner, std::max(title_width, canvas.width(shape, detail)), min,
                    inner.w * (rect.h > 60 || rect.w > 220 ? 0.58F : 0.42F));
    }
    // A title that nearly fits is set a little smaller rather than cut.
    const float squeeze = inner.w < title_width && inner.w > 0.85F * title_width ? inner.w / title_width : 1;
    canvas.text(Rect{inner.x, middle - heading.size * 1.02F, inner.w, heading.size}, title,
                heading.sized(heading.size * squeeze));
    canvas.text(Rect{inner.x, middle + detail.size * 0.14F, inner.w, detail.size}, shape, detail);
}

}  // namespace blockscope
