#include "app/session/compare/presets.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "app/session/compare/side_b.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

/// `for_a` comes first, so that A is the other half of the pair.
Changes pair_up(Changes for_a, std::string_view b, bool twin, std::string_view panel) {
    for_a.insert(for_a.end(), {setting::compare.to(b),
                               setting::compare_weights.to(twin ? CompareWeights::Twin : CompareWeights::Same),
                               setting::compare_panel.to(panel)});
    return for_a;
}

bool differs_only_in(const View& view, std::string_view key) {
    if (!view.run.with_b) return false;
    std::vector<SettingDifference> found = setting_differences(view.run.request, view.run.with_b->other->request);
    std::erase_if(found, [](const auto& each) {
        return each.key == setting::model.key || each.key == setting::norm_between_passes.key;
    });
    return found.size() == 1 && found.front().key == key;
}

ComparePreset loops_preset(const View& view) {
    const Index loops = view.run.spec().loops;
    return {fmt::format("1 loop / {} loops", loops > 1 ? loops : 4),
            "One pass against several through the same layers. B is a separately trained twin where there is one.",
            pair_up({}, loops > 1 ? "loops=1" : "loops=4", true, "residual"),
            differs_only_in(view, setting::loops.key)};
}

/// The policies differ only in what a decoded token of a looped model reads.
ComparePreset cache_preset(const View& view) {
    const Run& run = view.run;
    const bool decodes = !run.source().task || run.source().task->scoring != Scoring::LastToken;
    const bool suits = run.spec().loops > 1 && decodes && (run.request.calls > 1 || run.why_finished().empty());
    Changes for_a = suits ? Changes{} : changes_to_open(view.scene, "reverse-looped");
    constexpr Index calls_to_reverse_example = 5;
    const Index calls = suits ? std::max<Index>(run.request.calls, 2) : calls_to_reverse_example;
    for_a.insert(for_a.end(),
                 {setting::use_cache.to(true), setting::cache.to(CachePolicy::PerPass), setting::generate.to(calls)});
    for_a.insert(for_a.end(),
                 {setting::call.reset(), setting::step.reset(), setting::token.reset(), setting::cell.reset()});
    return {"Per-pass / shared cache",
            fmt::format("K and V kept for every pass, against only the last pass's. It shows only when a looped model "
                        "decodes, so this {}.",
                        suits ? "decodes a token if need be" : "opens the looped Reverse model and decodes its answer"),
            pair_up(std::move(for_a), "cache=last", false, "cache"), differs_only_in(view, setting::cache.key)};
}

}  // namespace

std::vector<ComparePreset> compare_presets(const View& view) {
    const bool serial = view.run.spec().block == Block::Serial;
    return {
        {"Serial / parallel",
         "Two different functions: does the FFN read what attention has just written? B is a separately trained twin "
         "where there is one.",
         pair_up({}, serial ? "block=parallel" : "block=serial", true, "dataflow"),
         differs_only_in(view, setting::block.key)},
        {"Loop / batched heads", "The same weights, with the heads run one after another and as one batch.",
         pair_up({setting::head_mode.to(HeadMode::Loop)}, "head_mode=batched", false, "heads"),
         differs_only_in(view, setting::head_mode.key)},
        {"Separate / fused", "The same weights, with a matmul for each input matrix and with one for all of them.",
         pair_up({setting::projection.to(Projection::Separate)}, "projection=fused", false, "dataflow"),
         differs_only_in(view, setting::projection.key)},
        loops_preset(view),
        cache_preset(view),
    };
}

}  // namespace blockscope
