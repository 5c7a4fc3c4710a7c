#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "app/draw/text/chips.h"
#include "app/figures/cost/cost_figures.h"
#include "app/session/settings/settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

struct CostControl {
    std::string label;
    std::string key;
    std::vector<Chip> chips;
};

/// Choosing the model's own value takes the change back.
Change cost_change(const std::string& key, const std::string& value, std::string_view own) {
    return {key, value == own ? "" : value};
}

/// "− 4 +". A step to the present value is not offered.
CostControl cost_stepper(std::string label, const std::string& key, Index own, Index lower, Index now, Index higher) {
    const std::string& help = setting_named(key).help;
    const auto step = [&](const char* sign, Index to) {
        return Chip{sign, to == now ? Changes{} : Changes{cost_change(key, std::to_string(to), std::to_string(own))},
                    false, help};
    };
    const Change stay = cost_change(key, std::to_string(now), std::to_string(own));
    return {std::move(label), key, {step("−", lower), {grouped(now), {stay}, true, help}, step("+", higher)}};
}

CostControl cost_choice(std::string label, const std::string& key, std::string_view own, std::string_view now,
                        const std::vector<std::pair<std::string, std::string>>& options) {
    CostControl control{std::move(label), key, setting_chips(key, now, options)};
    for (Chip& chip : control.chips) chip.changes = {cost_change(key, chip.changes.front().value, own)};
    return control;
}

CostControl context_stepper(Index now) {
    constexpr Index longest = Index{1} << 30;
    const auto power_below = [](Index n) { return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(n))); };
    return cost_stepper("Context", "cost_context", 0, now > 1 ? power_below(now - 1) : now, now,
                        now < longest ? 2 * power_below(now) : now);
}

CostControl loops_stepper(Index own, Index now) {
    constexpr Index max = 1024;
    return cost_stepper("Loops", "cost_loops", own, std::max<Index>(1, now - 1), now, now < max ? now + 1 : now);
}

CostControl kv_heads_stepper(Index own, const Spec& spec) {
    std::vector<Index> counts = nearest_divisors(spec.heads, spec.kv_heads);
    counts.push_back(spec.kv_heads);
    return cost_stepper("KV heads", "cost_kv_heads", own, *std::min_element(counts.begin(), counts.end()),
                        spec.kv_heads, *std::max_element(counts.begin(), counts.end()));
}

std::vector<CostControl> controls_for(const ShownCost& shown) {
    const CostQuery& now = shown.report.query;
    const CostQuery& own = shown.unchanged.query;
    std::vector<CostControl> controls{loops_stepper(own.spec.loops, now.spec.loops), context_stepper(now.context)};
    if (!now.extras.latent) controls.push_back(kv_heads_stepper(own.spec.kv_heads, now.spec));
    controls.push_back(
        cost_choice("Block", "cost_block", name_of(own.spec.block), name_of(now.spec.block),
                    {{"serial", "Serial"}, {"parallel-two-norms", "Two norms"}, {"parallel", "Parallel"}}));

    // The shared policies cost the same, so one chip stands for whichever is in use.
    const CachePolicy in_use = now.plan.cache != CachePolicy::PerPass ? now.plan.cache : own.plan.cache;
    const CachePolicy shared = in_use != CachePolicy::PerPass ? in_use : CachePolicy::Last;
    controls.push_back(cost_choice("Cache", "cost_cache", name_of(own.plan.cache), name_of(now.plan.cache),
                                   {{"per-pass", "Per pass"}, {std::string(name_of(shared)), "Shared"}}));

    std::vector<std::pair<std::string, std::string>> sizes;
    for (Index bits = 1; bits <= 64; ++bits) {
        if (bits == now.cache_bits || bits == 4 || bits == 8 || bits == 16 || bits == 32)
            sizes.emplace_back(std::to_string(bits), std::to_string(bits));
    }
    controls.push_back(cost_choice("Cache bits", "cost_bits", "", std::to_string(now.cache_bits), sizes));
    return controls;
}

}  // namespace

void cut_cost_controls(Canvas& canvas, Rect& area, const Scene& scene, const ShownCost& shown) {
    const Changes changed = changes_to_reset_cost(scene);
    Rect row = area.cut_top(chip_height, 4);
    for (const CostControl& control : controls_for(shown)) {
        const bool own =
            std::none_of(changed.begin(), changed.end(), [&](const Change& each) { return each.key == control.key; });
        const TextStyle style = own ? canvas.note() : canvas.note().in(canvas.palette.warning).bold();
        // Measured in bold, so that a control stays under the pointer when it is changed.
        const float label_width = canvas.width(control.label, style.bold());
        // The cache's controls start a row, and so stay put when a number before them grows wider.
        const bool starts_row = control.key == "cost_cache" && canvas.interactive();
        if (starts_row || label_width + 5 + chips_width(canvas, control.chips) > row.w)
            row = area.cut_top(chip_height, 4);
        const Rect label = row.cut_left(label_width, 5);
        canvas.text(label, control.label, style);
        canvas.tip(label, setting_named(control.key).help);
        cut_chips(canvas, row, control.chips);
        row.cut_left(6);
    }
}

}  // namespace blockscope
