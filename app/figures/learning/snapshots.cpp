#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/draw/chart/chart.h"
#include "app/draw/text/chip_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/learning/learning_figures.h"
#include "app/figures/training/curves.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The step at each place of the slider.
std::vector<Index> snapshot_steps(const NamedModel& source) {
    std::vector<Index> steps;
    for (const Snapshot& snapshot : snapshots_of(source)) steps.push_back(snapshot.step);
    steps.push_back(source.model.training.value().steps);
    return steps;
}

float draw_training_offer(Canvas& canvas, Rect area) {
    cut_paragraph(
        canvas, area,
        {{canvas.interactive()
              ? "A model that you train keeps snapshots of its weights until this window closes. Train one, press "
                "“Watch” beside it, and drag a slider through its training: every panel follows."
              : "This model has no snapshots of its training.",
          canvas.body()}},
        10);
    cut_chip_rows(canvas, area, "",
                  {{"Train the English model",
                    {setting::train_task.to("english"), setting::train_set.reset(), setting::page.to("train"),
                     setting::maximised.reset()},
                    false,
                    "Opens the Train page, set up for it."}});
    return area.y;
}

void draw_snapshot_slider(Canvas& canvas, Rect track, const View& view, const std::vector<Index>& steps) {
    const auto x_of = [&](Index step) {
        return track.x + track.w * static_cast<float>(step) / static_cast<float>(steps.back());
    };
    const float y = track.centre().y;
    canvas.fill({track.x, y - 2, track.w, 4}, canvas.palette.rule, 2);
    for (const Index step : steps) canvas.fill({x_of(step) - 0.5F, y - 5, 1, 10}, canvas.palette.faint_ink);
    canvas.dot({x_of(steps[snapshot_place(view.run)]), y}, 9, canvas.palette.ink);

    const auto place_under = [track, steps](Point pointer) {
        const double wanted = (pointer.x - track.x) / track.w * static_cast<double>(steps.back());
        return std::ranges::min_element(steps, {},
                                        [&](Index step) { return std::abs(static_cast<double>(step) - wanted); }) -
               steps.begin();
    };
    const Rect handle = track.inset(-10, 0);
    canvas.hit(handle, [view, steps, place_under](Point pointer) {
        const Index place = place_under(pointer);
        return Hit{changes_to_snapshot(view.run, place), "Step " + grouped(steps[place])};
    });
    canvas.drawing.viewports.push_back({handle, [view, place_under](Point pointer, Point /*drag*/, float wheel) {
                                            return changes_to_snapshot(
                                                view.run, wheel == 0 ? place_under(pointer)
                                                                     : snapshot_place(view.run) + (wheel > 0 ? 1 : -1));
                                        }});
}

float draw_snapshots(Canvas& canvas, Rect area, const View& view) {
    const NamedModel& source = view.run.source();
    if (snapshots_of(source).empty()) return draw_training_offer(canvas, area);
    const std::vector<Index> steps = snapshot_steps(source);
    const Index place = snapshot_place(view.run);
    Rect row = area.cut_top(chip_height, 4);
    cut_chips(canvas, row,
              {{"‹ Earlier", changes_to_snapshot(view.run, place - 1), false, "The snapshot before."},
               {"Later ›", changes_to_snapshot(view.run, place + 1), false, "The snapshot after."}},
              Align::Right);
    canvas.text(row, fmt::format("Step {} of {}", grouped(steps[place]), grouped(steps.back())),
                canvas.body().sized(16).bold());
    cut_paragraph(canvas, area,
                  {{"Accuracy on the training batches.", canvas.note()},
                   {canvas.interactive() ? " Drag the slider: every panel follows." : "", canvas.note()}});

    Chart chart = accuracy_chart(canvas.palette, *source.task, source.history->curve, steps.back());
    const auto now = static_cast<double>(steps[place]);
    chart.series.push_back({"", canvas.palette.ink, {{now, 0}, {now, 1}}, 1.5F, true});
    const Rect plot = draw_chart(canvas, area.cut_top(std::max(area.h - 30, 130.0F), 4), chart);
    const Rect below = area.cut_top(24);
    if (plot.w > 0 && canvas.interactive())
        draw_snapshot_slider(canvas, {plot.x, below.y, plot.w, below.h}, view, steps);
    return area.y;
}

}  // namespace

Index snapshot_place(const Run& run) {
    const Index snapshot = run.request.setup.snapshot;
    return snapshot > 0 ? snapshot - 1 : std::ssize(snapshots_of(run.source()));
}

Changes changes_to_snapshot(const Run& run, Index place) {
    return {place < std::ssize(snapshots_of(run.source())) ? setting::snapshot.to(std::max<Index>(place, 0) + 1)
                                                           : setting::snapshot.reset()};
}

Figure snapshots_figure() {
    return {"snapshots", "Snapshots",
            "A model's training, with a slider that puts its weights at any point into every panel.",
            fixed_subtitle("When did it learn that?"), enlarged_if_plain<draw_snapshots, 260>};
}

}  // namespace blockscope
