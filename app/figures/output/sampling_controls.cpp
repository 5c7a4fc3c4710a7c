#include "app/figures/output/sampling_controls.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/draw/text/chips.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float sampling_row_gap = 4;

/// "top-k 5 − +". The chips go to the nearest of `stops`, which rise; past the last the cut is off.
void draw_cut_stepper(Canvas& canvas, Rect row, const Setting& setting, std::optional<double> now,
                      const std::vector<double>& stops) {
    const auto below = now ? std::ranges::lower_bound(stops, *now) : stops.end();
    const auto above = now ? std::ranges::upper_bound(stops, *now) : stops.end();
    Chip fewer{.label = "−", .tip = setting.help};
    Chip more{.label = "+", .tip = setting.help};
    if (below != stops.begin()) fewer.changes = {{setting.key, fmt::format("{}", *(below - 1))}};
    if (now) more.changes = {{setting.key, above != stops.end() ? fmt::format("{}", *above) : ""}};
    cut_chips(canvas, row, {fewer, more}, Align::Right);
    canvas.text(row, fmt::format("{} {}", lower_case(setting.label), now ? fmt::format("{}", *now) : "off"),
                canvas.note().right());
    canvas.tip(row, setting.help);
}

void draw_cuts(Canvas& canvas, Rect row, const View& view) {
    const Sampling& sampling = view.run.request.setup.sampling;
    std::vector<double> counts{1, 2, 3, 5, 10, 20, 50};
    std::erase_if(counts, [&](double count) { return count >= static_cast<double>(view.run.spec().vocabulary); });
    const float width = std::min(row.w / 2, 140.0F);
    draw_cut_stepper(canvas, row.cut_right(width), setting::top_p,
                     sampling.top_p < 1 ? std::optional(sampling.top_p) : std::nullopt,
                     {0.1, 0.25, 0.5, 0.75, 0.9, 0.95});
    draw_cut_stepper(canvas, row.cut_right(width), setting::top_k,
                     sampling.top_k > 0 ? std::optional(static_cast<double>(sampling.top_k)) : std::nullopt, counts);
}

void draw_temperature(Canvas& canvas, Rect row, const Sampling& sampling) {
    const auto warmer = [&](double by) {
        return Changes{
            setting::temperature.typed(fmt::format("{:.2f}", std::clamp(sampling.temperature + by, 0.25, 100.0)))};
    };
    const std::string heat =
        "Temperature: the logits are divided by it before softmax. The bars show what the token is drawn from.";
    cut_chips(canvas, row,
              {{"↻",
                {setting::sample_seed.to(sampling.seed % 1'000'000 + 1)},
                false,
                fmt::format("Draw again, with another seed than {}.", sampling.seed)}},
              Align::Right);
    cut_chips(canvas, row, {{"−", warmer(-0.25), false, heat}, {"+", warmer(0.25), false, heat}}, Align::Right);
    canvas.text(row, (row.w > 110 ? "temperature " : "T = ") + number_text(sampling.temperature, 3),
                canvas.note().right());
    canvas.tip(row, heat);
}

}  // namespace

float sampling_controls_height(const View& view) {
    return view.run.request.setup.sampling.greedy() ? chip_height : 2 * chip_height + sampling_row_gap;
}

void draw_sampling_controls(Canvas& canvas, Rect area, const View& view) {
    const Sampling& sampling = view.run.request.setup.sampling;
    const bool sampled = !sampling.greedy();
    // The cuts stand above, so that the chip that turns sampling on stays where it was.
    if (sampled) draw_cuts(canvas, area.cut_top(chip_height, sampling_row_gap), view);
    cut_chips(canvas, area,
              {{"Greedy", {setting::temperature.to(0)}, !sampled, "Always take the most likely token."},
               {"Sample",
                {setting::temperature.to(sampled ? sampling.temperature : 1)},
                sampled,
                "Draw the token at random, by its probability."}});
    if (view.run.spec().vocabulary > searched_vocabulary) {
        cut_chips(canvas, area,
                  {{"Find…", {setting::find_token.to(true)}, false, "Choose a logit by its token. (Ctrl+F)"}},
                  Align::Right);
    }
    if (sampled) return draw_temperature(canvas, area, sampling);
    if (canvas.plain) return;
    constexpr std::string_view remark = "takes the most likely token";
    canvas.text(area, canvas.width(remark, canvas.tick()) <= area.w ? remark : "takes the likeliest", canvas.tick());
}

}  // namespace blockscope
