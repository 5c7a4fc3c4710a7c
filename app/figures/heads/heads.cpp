#include <fmt/core.h>

#include "app/draw/canvas/magnify.h"
#include "app/draw/text/chips.h"
#include "app/figures/heads/head_matrices.h"
#include "app/figures/heads/head_stages.h"
#include "app/figures/registry/figure.h"
#include "app/session/analyses/head_modes.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

void draw_head_modes(Canvas& canvas, Rect row, const View& view) {
    cut_chips(canvas, row,
              chips_about("Heads run in", setting_chips(setting::head_mode, view.run.plan().head_mode,
                                                        {{HeadMode::Loop, "Loop"}, {HeadMode::Batched, "Batch"}})));
    if (!view.scene.get(setting::head_comparison)) return;
    const Finding<HeadModeComparison> found = compare_head_modes(view);
    if (!found.current) {
        canvas.text(row, found.waiting() ? "Running both ways…" : found.problem, canvas.tick());
        return;
    }
    const HeadModeComparison* both = found.value.get();
    const std::string gap = number_text(both->largest_difference, 2);
    const std::string full =
        fmt::format("This block's heads take {} steps in a loop and {} as a batch. Run both ways, their outputs {}.",
                    both->loop_steps, both->batched_steps,
                    both->largest_difference == 0 ? "are identical" : "differ by at most " + gap);
    const bool fits = canvas.width(full, canvas.tick()) < row.w;
    canvas.text(
        row,
        fits ? full
             : fmt::format("loop {} steps, batch {}; largest gap {}", both->loop_steps, both->batched_steps, gap),
        canvas.tick());
    canvas.tip(row, full);
}

HeadsView stage_at_cursor(const View& view) {
    return view.cursor().branch == Role::Ffn ? HeadsView::Pattern : traits_of(view.cursor()).heads_view;
}

void draw_one_stage(Canvas& canvas, Rect area, const View& view) {
    const bool follows = view.scene.is(setting::heads_view, HeadsView::Auto);
    const HeadsView stage = follows ? stage_at_cursor(view) : view.scene.get(setting::heads_view);
    Rect tabs = area.cut_top(chip_height, 6);
    cut_chips(canvas, tabs,
              chips_about("Shown", setting_chips(setting::heads_view, stage,
                                                 {{HeadsView::Matrices, "Weights"},
                                                  {HeadsView::Slices, "Q K V"},
                                                  {HeadsView::Scores, "Scores"},
                                                  {HeadsView::Pattern, "Attention"},
                                                  {HeadsView::Output, "Output"},
                                                  {HeadsView::Gather, "Gather"}})));
    if (!follows && tabs.w > 36)
        cut_chips(canvas, tabs, {{"Auto", {setting::heads_view.reset()}, false, "Follow the cursor again."}},
                  Align::Right);

    if (stage == HeadsView::Matrices) return draw_head_weights(canvas, area, view);
    if (stage == HeadsView::Gather) return draw_head_gathering(canvas, area, view);
    draw_heads_at_stage(canvas, area, view, stage);
}

}  // namespace

float draw_heads(Canvas& canvas, Rect area, const View& view) {
    if (area.w < 860 || area.h < 440 || view.scene.has(setting::heads_view)) {
        area.h = std::max(area.h, 170.0F);
        const bool small = view.call().tokens.end() <= 8 && view.run.spec().heads <= 4;
        return draw_magnified(canvas, area, small ? magnification(area, {900, 380}) : 1, [&](Rect inside) {
            const float bottom = inside.bottom();
            draw_head_modes(canvas, inside.cut_bottom(chip_height, 4), view);
            draw_one_stage(canvas, inside, view);
            return bottom;
        });
    }
    draw_head_modes(canvas, area.cut_top(chip_height, 8), view);
    draw_head_weights(canvas, area.cut_top(std::clamp(area.h * 0.24F, 140.0F, 220.0F), 8), view);
    const float gathering = std::clamp(area.h * 0.22F, area.w > 900 ? 92.0F : 135.0F, 190.0F);
    area.h -= gathering + 6;
    const float bottom = draw_heads_down(canvas, area, view) + 6;
    draw_head_gathering(canvas, {area.x, bottom, area.w, gathering}, view);
    return bottom + gathering;
}

}  // namespace blockscope
