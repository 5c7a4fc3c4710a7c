#include <algorithm>

#include "app/draw/canvas/magnify.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/compare/compare_figures.h"
#include "app/figures/compare/gap_map.h"
#include "app/figures/compare/outcomes.h"
#include "app/figures/compare/part_map.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/interventions.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"

namespace blockscope {
namespace {

/// Which branches of the first block with a changed one were reached: the lesson of the parallel block.
void cut_first_effect(Canvas& canvas, Rect& area, const View& view) {
    const Spec& spec = view.run.spec();
    for (const BlockRecord& block : view.call().blocks) {
        const bool attention = output_changed(view, block, "attn");
        const bool ffn = output_changed(view, block, "ffn");
        if (!attention && !ffn) continue;
        std::string effect = "both attention's output and the FFN's changed.";
        if (!attention) effect = "the FFN's output changed and attention's did not.";
        if (!ffn) {
            effect = view.run.layer_at(block.place).block == Block::Serial
                         ? "attention's output changed and the FFN's did not."
                         : "attention's output changed and the FFN's did not: in a parallel "
                           "block the FFN does not read it.";
        }
        const TextStyle style = canvas.note().in(canvas.palette.ink);
        cut_paragraph(canvas, area,
                      {{"In ", style},
                       {place_text(spec, block.place), style.bold(),
                        Hit{move_to_node(view, block.stream_out), "Show this block in the dataflow."},
                        Span::Script::None, canvas.palette.tint(canvas.palette.stream)},
                       {", the first block affected, " + effect, style}});
        return;
    }
}

void cut_active_list(Canvas& canvas, Rect& area, const View& view) {
    cut_section(canvas, area, "Active", "Interventions belong to the scene: they are saved and undone with it.");
    const std::vector<ListedIntervention> active = interventions_of(view);
    if (active.empty()) {
        cut_paragraph(canvas, area,
                      {{canvas.interactive()
                            ? "None yet. Mute a part or scale a norm, or click any cell and set it in the inspector."
                            : "None.",
                        canvas.note()}});
        return;
    }
    cut_first_effect(canvas, area, view);
    for (const ListedIntervention& each : active) {
        Rect row{area.x, area.y, area.w, chip_height};
        cut_chips(canvas, row, {{"Remove", each.remove, false, "Takes this intervention back."}}, Align::Right);
        const Hit visit{each.visit, each.visit.empty() ? "" : "Go to where this acts."};
        const float height =
            draw_prose(canvas, row.inset(0, 2.5F), {{each.text, canvas.note().in(canvas.palette.ink), visit}});
        area.cut_top(std::max(height + 3, chip_height), 3);
    }
}

bool lacks_baseline(const Run& run) {
    return run.request.setup.intervenes() && !run.with_baseline;
}

OutcomeColumn untouched_column(const Run& run) {
    return {"Untouched", run.with_baseline ? *run.with_baseline->other : run};
}

void cut_untouched_and_now(Canvas& canvas, Rect& area, const View& view) {
    if (lacks_baseline(view.run)) {
        return cut_paragraph(canvas, area,
                             {{"This run is too large to keep beside the one without interventions, so changes are "
                               "not marked. Use fewer tokens.",
                               canvas.note().in(canvas.palette.warning)}});
    }
    cut_outcomes(canvas, area, view, untouched_column(view.run), {"Now", view.run});
}

void cut_spread_of_change(Canvas& canvas, Rect& area, const View& view) {
    if (lacks_baseline(view.run) || area.h < min_gap_map_height) return;
    area.cut_top(std::min(8.0F, (area.h - min_gap_map_height) / 4));
    cut_gap_map(canvas, area, view, view.run.with_baseline.get(), "How far the change spreads");
}

float draw_interventions_wide(Canvas& canvas, Rect area, const View& view) {
    Rect right = area.cut_right(area.w * 0.46F, 24);
    cut_part_map(canvas, area, view);
    cut_section(canvas, right, "Outputs", "What the model says without the interventions, and with them.");
    cut_untouched_and_now(canvas, right, view);
    right.cut_top(4);
    cut_active_list(canvas, right, view);
    // A deep model's map fills the left column.
    cut_spread_of_change(canvas, area.h >= min_gap_map_height + 20 ? area : right, view);
    if (!lacks_baseline(view.run) && right.h > min_likeliest_height + 8) {
        right.cut_top(8);
        cut_likeliest(canvas, right, view, untouched_column(view.run), {"Now", view.run}, right.h);
    }
    return std::max(area.y, right.y);
}

}  // namespace

float draw_interventions(Canvas& canvas, Rect area, const View& view) {
    if (area.w > 760) {
        return draw_magnified(canvas, area, magnification(area, {900, 420}),
                              [&](Rect inside) { return draw_interventions_wide(canvas, inside, view); });
    }
    cut_untouched_and_now(canvas, area, view);
    cut_part_map(canvas, area, view);
    cut_active_list(canvas, area, view);
    cut_spread_of_change(canvas, area, view);
    return area.y;
}

}  // namespace blockscope
