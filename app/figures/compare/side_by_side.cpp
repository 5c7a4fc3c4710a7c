#include <fmt/core.h>

#include <memory>

#include "app/draw/canvas/magnify.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/compare/compare_figures.h"
#include "app/figures/registry/figure.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/presets.h"
#include "app/session/compare/side_b.h"
#include "app/session/settings/compare_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void cut_compare_controls(Canvas& canvas, Rect& area, const View& view) {
    if (!canvas.interactive()) return;
    std::vector<Chip> presets;
    for (const ComparePreset& preset : compare_presets(view))
        presets.push_back({preset.label, preset.changes, preset.active, preset.help});
    cut_chip_rows(canvas, area, "Compare", presets);

    const bool editing = view.scene.get(setting::edit_b);
    const bool has_b = view.scene.has(setting::compare);
    const std::vector<Chip> actions{
        {"Edit B…", {setting::edit_b.to(!editing)}, editing, "Give B another model, or any other settings."},
        {"Swap A and B", swap_sides(view), false,
         "A is the scene that the other pages show, and whose ops the arrow keys step through."},
        {"Reset B", has_b ? Changes{setting::compare.reset(), setting::compare_weights.reset()} : Changes{}, false,
         "Makes B the same as A again."}};
    const bool one_row = area.w >= 660;
    Rect last_row{area.x, area.y, area.w, chip_height};
    if (one_row) cut_chips(canvas, last_row, actions, Align::Right);
    cut_chip_rows(canvas, area, "Show",
                  setting_chips(setting::compare_panel, view.scene.get(setting::compare_panel),
                                {{"dataflow", "Dataflow"},
                                 {"heads", "Heads"},
                                 {"residual", "Residual"},
                                 {"cache", "KV cache"},
                                 {"inspector", "Inspector"},
                                 {"output", "Output"}}));
    if (!one_row) cut_chip_rows(canvas, area, "", actions);
    area.cut_top(4);
}

/// Draws the side's letter at the left of its heading, and returns the rest of that.
Rect cut_side_heading(Canvas& canvas, Rect& area, std::string_view letter) {
    Rect heading = area.cut_top(32, 6);
    canvas.fill({heading.x, heading.bottom() + 2, heading.w, 1}, canvas.palette.rule);
    const Rect badge = heading.cut_left(26, 8).inset(0, 3);
    canvas.fill(badge, canvas.palette.ink, 6);
    canvas.text(badge, letter, canvas.body().sized(15).in(canvas.palette.card).bold().centred());
    return heading;
}

/// What sets this side apart: its value of each setting that differs.
std::string side_title(const View& a, bool is_b) {
    if (!a.run.with_b) return is_b ? "The same as A" : a.run.source().title;
    const Run& b = *a.run.with_b->other;
    if (b.source().name != a.run.source().name) return (is_b ? b : a.run).source().title;
    std::vector<std::string> pieces;
    for (const SettingDifference& each : setting_differences(a.run.request, b.request)) {
        const std::string& value = is_b ? each.b : each.a;
        pieces.push_back(fmt::format("{} = {}", each.key, value.empty() ? "none" : value));
    }
    return pieces.empty() ? a.run.source().title : joined(pieces, ", ");
}

/// `translate` turns a click's changes to this side into changes to the whole scene.
float draw_side(Canvas& canvas, Rect area, const View& a, const View& side, bool is_b,
                const std::function<Changes(const Changes&)>& translate) {
    const Figure& figure = figure_named(a.scene.get(setting::compare_panel));
    Rect heading = cut_side_heading(canvas, area, is_b ? "B" : "A");
    Rect line = heading.cut_top(17);
    const Provenance provenance = provenance_of(side.run);
    const bool twin = is_b && a.run.with_b && a.run.request.side_b->uses_twin;
    const std::string weights = twin ? "Trained separately" : provenance.label;
    const TextStyle style = canvas.tick().in(provenance.as_trained ? canvas.palette.soft_ink : canvas.palette.warning);
    const Rect badge = line.cut_right(canvas.width(weights, style.bold()), 8);
    canvas.text(badge, weights, style.bold());
    canvas.tip(badge, provenance.detail);
    canvas.text(line, side_title(a, is_b), canvas.body().bold());
    canvas.text(heading, figure.subtitle(side), canvas.tick());

    std::vector<Drawing::Region>& regions = canvas.drawing.regions;
    const std::size_t first = regions.size();
    const float bottom = figure.draw(canvas, area, side);
    for (std::size_t i = first; i < regions.size(); ++i) {
        regions[i].at = [own = std::move(regions[i].at), translate](Point at) {
            Hit hit = own(at);
            hit.changes = translate(hit.changes);
            return hit;
        };
    }
    return bottom;
}

float draw_impossible_b(Canvas& canvas, Rect area, const View& view) {
    const SideB& side = *view.run.request.side_b;
    canvas.text(cut_side_heading(canvas, area, "B"), "B cannot be run", canvas.body().in(canvas.palette.bad).bold());
    cut_paragraph(canvas, area, {{side.problem, canvas.body()}}, 8);
    std::vector<Chip> fixes;
    for (const Fix& fix : side.fixes) {
        fixes.push_back({fix.value.empty() ? "Clear " + fix.key : fmt::format("{} = {}", fix.key, fix.value),
                         change_b(view.scene, {fix}), false, "Makes this change to B."});
    }
    cut_chip_rows(canvas, area, "Try", fixes);
    return area.y;
}

float draw_b(Canvas& canvas, Rect area, const View& view) {
    if (view.run.request.side_b && !view.run.with_b) return draw_impossible_b(canvas, area, view);
    // B's regions refer to its scene and focus, so they keep them alive.
    const auto linked = linked_view(view);
    return draw_side(canvas, area, view, linked->view(), true,
                     [linked, view](const Changes& changes) { return change_b(view.scene, changes); });
}

float draw_both_sides(Canvas& canvas, Canvas& b_canvas, Rect area, const View& view) {
    cut_compare_controls(canvas, area, view);
    const auto draw_a = [&](Rect room) {
        return draw_side(canvas, room, view, view, false,
                         [view](const Changes& changes) { return change_a(view, changes); });
    };
    constexpr float gap = 16;
    if (area.w < 660) {
        const float height = std::max(area.h / 2 - gap, 340.0F);
        const float middle = std::max(draw_a({area.x, area.y, area.w, height}), area.y + height) + gap;
        return draw_b(b_canvas, {area.x, middle, area.w, height}, view);
    }
    const Rect left = area.cut_left((area.w - gap) / 2, gap);
    const float a_bottom = draw_a(left);
    const float bottom = std::max(a_bottom, draw_b(b_canvas, area, view));
    canvas.fill({area.x - gap / 2, area.y, 1, std::max(bottom - area.y, area.h)}, canvas.palette.rule);
    return bottom;
}

}  // namespace

float draw_side_by_side(Canvas& canvas, Canvas& b_canvas, Rect area, const View& view) {
    const float factor = reduction_to_fit(view, area, 780);
    return draw_magnified(canvas, area, factor, [&](Rect inside) {
        float bottom = 0;
        draw_magnified(b_canvas, area, &b_canvas == &canvas ? 1 : factor,
                       [&](Rect /*same*/) { return bottom = draw_both_sides(canvas, b_canvas, inside, view); });
        return bottom;
    });
}

}  // namespace blockscope
