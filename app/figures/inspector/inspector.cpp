#include <fmt/core.h>

#include "app/draw/canvas/magnify.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/heatmap/matrix_zoom.h"
#include "app/draw/text/chips.h"
#include "app/figures/inspector/arithmetic.h"
#include "app/figures/registry/figure.h"
#include "app/session/analyses/long_working.h"
#include "app/session/compare/comparison.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

void draw_inspector_heading(Canvas& canvas, Rect row, const View& view) {
    const std::vector<CellRef>& trail = view.focus.trail;
    const CellRef& cell = trail.back();
    const Node& node = view.graph()[cell.node];
    if (trail.size() > 1) {
        const CellRef& before = trail[trail.size() - 2];
        cut_chips(canvas, row,
                  {{"‹ Back", select_cell(view, before, std::ssize(trail) - 2), false,
                    "Back to " + title_of(view.run, before.node)}});
    }
    // Only the window's own inspector panel has the editor, and on the Intervene page it is always open.
    if (canvas.interactive() && is_exploring(view.scene)) {
        const bool editing = view.scene.get(setting::edit_cell);
        cut_chips(canvas, row, {{"Edit", {setting::edit_cell.to(!editing)}, editing, "Set this number by hand."}},
                  Align::Right);
    }
    if (view.scene.get(setting::all_terms))
        cut_chips(canvas, row, {{"Shorten sums", {setting::all_terms.to(false)}}}, Align::Right);

    row.cut_left(canvas.text(row, title_of(view.run, cell.node), canvas.body().in(canvas.palette.of(node)).bold()), 8);
    canvas.text(row, cell_text(view.run, cell), canvas.note());
}

/// The op's inputs that hold operands, and then its result.
std::vector<NodeId> tensors_in_play(const View& view) {
    const NodeId result = view.focus.trail.back().node;
    std::vector<NodeId> tensors;
    for (const NodeId input : view.graph()[result].inputs) {
        const auto lit = view.focus.lit.lower_bound({input, {}});
        if (lit != view.focus.lit.end() && lit->first.node == input &&
            std::find(tensors.begin(), tensors.end(), input) == tensors.end())
            tensors.push_back(input);
    }
    tensors.push_back(result);
    return tensors;
}

/// Small pictures in a column, each with its name and the end of its scale.
void draw_tensor_column(Canvas& canvas, Rect area, const View& view) {
    std::vector<NodeId> tensors = tensors_in_play(view);
    const auto room = static_cast<std::size_t>(std::max(1.0F, area.h / 32));
    if (tensors.size() > room) tensors.resize(room);
    const float pitch = std::min(area.h / static_cast<float>(tensors.size()), 70.0F);
    for (const NodeId id : tensors) {
        const Node& node = view.graph()[id];
        Rect box = area.cut_top(pitch);
        Rect line = box.cut_top(13, 2);
        const float scale = saturating_scale(view, id);
        line.cut_right(canvas.text(line, scale_text(node, scale), canvas.tick().sized(10).right()), 4);
        canvas.text(line, title_of(view.run, id), canvas.tick().in(canvas.palette.of(node)));
        const Sheet sheet = focused_sheet(view, id);
        const Point size{std::min(box.w, 30.0F * static_cast<float>(sheet.columns)),
                         std::min(box.h - 3, 14.0F * static_cast<float>(sheet.rows))};
        draw_heatmap(canvas, {box.x, box.y, size.x, size.y}, view, sheet, scale);
    }
}

float draw_tensor_row(Canvas& canvas, Rect area, const View& view) {
    const std::vector<NodeId> tensors = tensors_in_play(view);
    const std::size_t across = std::clamp<std::size_t>(static_cast<std::size_t>(area.w / 250), 1, tensors.size());
    const float width = area.w / static_cast<float>(across);
    const std::size_t down = (tensors.size() + across - 1) / across;
    const float height = std::clamp(area.h / static_cast<float>(down), 150.0F, 460.0F);
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        const Sheet sheet = focused_sheet(view, tensors[i]);
        const Dim& planes = view.graph()[tensors[i]].shape.planes;
        const std::string head =
            planes.axis == Axis::Head ? fmt::format(", head {}", planes.first + sheet.corner.plane + 1) : "";
        // A mean over the passes has operands that differ in nothing else.
        const Place& place = view.graph()[tensors[i]].place;
        const bool of_a_pass =
            view.graph()[tensors.back()].place.pass < 0 && place.pass >= 0 && view.run.spec().loops > 1;
        const std::string pass = of_a_pass ? fmt::format(", pass {}", place.pass + 1) : "";
        const std::size_t line = i / across;
        draw_zoomable_matrix(canvas,
                             {area.x + width * static_cast<float>(i % across),
                              area.y + height * static_cast<float>(line), width - 16, height - 6},
                             view, sheet,
                             fmt::format("{}{}{}{}", i + 1 == tensors.size() && i > 0 ? "Result: " : "",
                                         title_of(view.run, tensors[i]), head, pass));
    }
    return area.y + height * static_cast<float>(down);
}

/// The largest type and the most terms that fit in `room`; failing that, the panel scrolls.
std::vector<Span> fitted_working(const Canvas& canvas, Point room, const View& view, const Explanation& working) {
    constexpr std::array<std::pair<float, Index>, 9> settings{
        {{18, 64}, {16, 32}, {15, 12}, {14, 8}, {13, 6}, {13, 4}, {13, 3}, {13, 2}, {13, 1}}};
    const bool all_terms = view.scene.get(setting::all_terms);
    // So many operands fill any panel, and are not worth trying in larger type.
    if (all_terms && (view.focus.long_row || view.focus.lit.size() > 500))
        return typeset_working(canvas, view, working, 15, max_written_terms);
    std::vector<Span> spans;
    for (const auto& [size, terms] : settings) {
        spans = typeset_working(canvas, view, working, size, all_terms ? max_written_terms : terms);
        if (prose_height(canvas, room.x, spans) <= room.y || (all_terms && size <= 15)) break;
    }
    return spans;
}

float draw_working(Canvas& canvas, Rect area, const View& view) {
    const bool roomy = area.h > 300;
    if (!roomy && area.w > 400)
        draw_tensor_column(canvas, area.cut_right(std::clamp(area.w * 0.2F, 104.0F, 200.0F), 12), view);
    draw_inspector_heading(canvas, area.cut_top(chip_height, 2), view);

    const TextStyle style = roomy ? canvas.body().in(canvas.palette.soft_ink) : canvas.note();
    const Finding<Explanation> long_one = view.focus.long_row ? long_working(view) : Finding<Explanation>{};
    const bool waiting = view.focus.long_row && !long_one.current;
    const Explanation& working = long_one.current ? *long_one.value : view.focus.working;
    std::vector<Span> note{{!waiting             ? working.note
                            : long_one.waiting() ? "Adding up the whole vocabulary…"
                                                 : long_one.problem,
                            style}};
    if (const std::optional<float> before = value_before(view.run, view.focus.trail.back()))
        note.insert(note.begin(), {"◢ Was " + number_text(*before) + ". ", style.in(canvas.palette.ink).bold()});
    const float room = roomy ? area.h * 0.4F : area.h - prose_height(canvas, area.w, note) - 3;
    cut_paragraph(canvas, area, fitted_working(canvas, {area.w, room}, view, working), 3);
    cut_paragraph(canvas, area, note, roomy ? 14 : 0);
    return roomy ? draw_tensor_row(canvas, area, view) : area.y;
}

}  // namespace

float draw_inspector(Canvas& canvas, Rect area, const View& view) {
    const bool small = std::ranges::all_of(tensors_in_play(view), [&](NodeId id) {
        const Shape& shape = view.graph()[id].shape;
        return shape.rows.size <= 8 && shape.columns.size <= 8;
    });
    return draw_magnified(canvas, area, small ? magnification(area, {960, 380}) : 1,
                          [&](Rect inside) { return draw_working(canvas, inside, view); });
}

}  // namespace blockscope
