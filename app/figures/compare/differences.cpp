#include "app/figures/compare/differences.h"

#include <fmt/core.h>

#include "app/draw/canvas/magnify.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/compare/compare_figures.h"
#include "app/figures/compare/gap_map.h"
#include "app/figures/compare/outcomes.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/presets.h"
#include "app/session/compare/side_b.h"
#include "app/session/settings/compare_settings.h"

namespace blockscope {
namespace {

void cut_choice_of_weights(Canvas& canvas, Rect& area, const View& a, const View& b) {
    const SideB& side = *a.run.request.side_b;
    const NamedModel& ours = a.run.source();
    const NamedModel& theirs = b.run.source();
    const bool one_model = ours.name == theirs.name;
    const bool one_task = !one_model && ours.task && theirs.task && ours.task->name == theirs.task->name;
    if (side.has_twin || one_task) {
        cut_chip_rows(canvas, area, "B's weights",
                      {{"Trained separately",
                        {setting::compare_weights.to(side.has_twin ? CompareWeights::Twin
                                                                   : a.scene.get(setting::compare_weights))},
                        !one_model,
                        "A twin that was trained with B's wiring on the same task: the fair test of what a wiring "
                        "can learn."},
                       {"Same weights",
                        side.has_twin ? Changes{setting::compare_weights.to(CompareWeights::Same)} : share_weights(a),
                        one_model, "A's weights in B's wiring: this shows where the two computations part."}});
    }
    if (!one_model || a.run.spec() == b.run.spec() || ours.origin == NamedModel::Origin::Untrained) return;
    cut_paragraph(canvas, area,
                  {{fmt::format("{}oth run weights trained for one wiring. A worse score in the other says nothing "
                                "about what that can learn.",
                                side.has_twin ? "B" : "There is no trained twin, so b"),
                    canvas.tick().in(canvas.palette.warning)}});
}

void cut_differing_settings(Canvas& canvas, Rect& area, const View& a, const View& b) {
    const TextStyle plain = canvas.note().in(canvas.palette.ink);
    cut_section(canvas, area, "Settings", "Every setting that differs, as A has it and as B has it.");
    const std::vector<SettingDifference> found = setting_differences(a.run.request, b.run.request);
    if (found.empty()) cut_paragraph(canvas, area, {{"None differs.", plain}});
    for (const SettingDifference& each : found) {
        const Setting& setting = setting_named(each.key);
        const auto value = [](const std::string& text) { return text.empty() ? "none" : text; };
        cut_paragraph(canvas, area,
                      {{setting.label + ":  ", canvas.note(), Hit{{}, setting.help}},
                       {"A ", canvas.note()},
                       {value(each.a), plain.bold()},
                       {",  B ", canvas.note()},
                       {value(each.b), plain.bold()}},
                      0);
    }
    area.cut_top(3);
    cut_choice_of_weights(canvas, area, a, b);
}

void cut_both_answers(Canvas& canvas, Rect& area, const View& a, const View& b) {
    cut_section(canvas, area, "Outputs", "What each side says, and how often it is right.");
    cut_outcomes(canvas, area, a, {"A", a.run}, {"B", b.run});
    const std::vector<Index>& ours = a.run.inference.ids();
    const auto parted = std::ranges::mismatch(ours, b.run.inference.ids()).in1;
    if (parted - ours.begin() < std::ssize(a.run.request.prompt) || parted == ours.end()) return;
    cut_paragraph(canvas, area,
                  {{fmt::format("From token {} on they read different texts; the right answer is for A's.",
                                parted - ours.begin() + 1),
                    canvas.tick()}});
}

float draw_without_b(Canvas& canvas, Rect area, const View& view) {
    if (const auto& side = view.run.request.side_b) {
        cut_paragraph(
            canvas, area,
            {{"B cannot be run. ", canvas.body().in(canvas.palette.bad).bold()}, {side->problem, canvas.body()}});
        return area.y;
    }
    cut_paragraph(canvas, area, {{"B is still the same as A.", canvas.body().sized(14).bold()}}, 4);
    if (!canvas.interactive()) return area.y;
    cut_paragraph(canvas, area,
                  {{"Choose a comparison to see where their numbers part, and what each answers.", canvas.body()}}, 10);
    for (const ComparePreset& preset : compare_presets(view)) {
        cut_chip_rows(canvas, area, "", {{preset.label, preset.changes, false, preset.help}});
        cut_paragraph(canvas, area, {{preset.help, canvas.note()}}, 10);
    }
    return area.y;
}

/// A real vocabulary's probabilities are nearly all 0, and their heat map would be blank.
bool subtracts_too_many_chances(const View& a) {
    const NodeId node = subtracted_tensor(a);
    return node != no_node && a.graph()[node].part == Part::Probabilities && a.run.spec().vocabulary > 128;
}

float draw_with_b(Canvas& canvas, Rect area, const View& view) {
    const auto linked = linked_view(view);
    const View b = linked->view();
    const bool two_columns = area.w > 760;
    Rect right = two_columns ? area.cut_right(area.w * 0.52F, 24) : Rect{};
    const float gap = area.h > 600 || two_columns ? 10 : 0;
    cut_differing_settings(canvas, area, view, b);
    area.cut_top(gap);
    cut_both_answers(canvas, area, view, b);
    area.cut_top(gap);
    cut_parting(canvas, area, view, b);
    area.cut_top(gap);

    Rect& maps = two_columns ? right : area;
    const float height = maps.h > 2 * min_gap_map_height + 84 ? (maps.h - 10) * 0.54F : maps.h;
    const bool as_bars = subtracts_too_many_chances(view);
    if (as_bars) {
        cut_likeliest(canvas, maps, view, {"A", view.run}, {"B", b.run}, height);
    } else {
        cut_difference_maps(canvas, maps, view, height);
    }
    if (maps.h > min_gap_map_height + 10) {
        maps.cut_top(10);
        cut_gap_map(canvas, maps, view, view.run.with_b.get(), "The gap in each branch");
    }
    if (two_columns && !as_bars && area.h > min_likeliest_height)
        cut_likeliest(canvas, area, view, {"A", view.run}, {"B", b.run}, area.h);
    return std::max(area.y, maps.y);
}

}  // namespace

float draw_differences(Canvas& canvas, Rect area, const View& view) {
    const float factor = area.w > 760 ? magnification(area, {900, 460}) : reduction_to_fit(view, area, 280);
    return draw_magnified(canvas, area, factor, [&](Rect inside) {
        return view.run.with_b ? draw_with_b(canvas, inside, view) : draw_without_b(canvas, inside, view);
    });
}

}  // namespace blockscope
