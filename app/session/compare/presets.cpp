#include "app/session/compare/presets.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "app/session/compare/side_b.h"

namespace blockscope {
namespace {

/// `for_a` comes first, so that A is the other half of the pair.
Changes pair_up(Changes for_a, std::string b, bool twin, std::string panel) {
    for_a.insert(
        for_a.end(),
        {{"compare", std::move(b)}, {"compare_weights", twin ? "twin" : "same"}, {"compare_panel", std::move(panel)}});
    return for_a;
}

bool differs_only_in(const View& view, std::string_view key) {
    if (!view.run.with_b) return false;
    std::vector<SettingDifference> found = setting_differences(view.run.request, view.run.with_b->other->request);
    std::erase_if(found, [](const auto& each) { return each.key == "model" || each.key == "norm_between_passes"; });
    return found.size() == 1 && found.front().key == key;
}

ComparePreset loops_preset(const View& view) {
    const Index loops = view.run.spec().loops;
    return {fmt::format("1 loop / {} loops", loops > 1 ? loops : 4),
            "One pass against several through the same layers. B is a separately trained twin where there is one.",
            pair_up({}, loops > 1 ? "loops=1" : "loops=4", true, "residual"), differs_only_in(view, "loops")};
}

/// The policies differ only in what a decoded token of a looped model reads.
ComparePreset cache_preset(const View& view) {
    const Run& run = view.run;
    const bool decodes = !run.source().task || run.source().task->scoring != Scoring::LastToken;
    const bool suits = run.spec().loops > 1 && decodes && (run.request.calls > 1 || run.why_finished().empty());
    Changes for_a = suits ? Changes{} : changes_to_open(view.scene, "reverse-looped");
    constexpr Index calls_to_reverse_example = 5;
    const Index calls = suits ? std::max<Index>(run.request.calls, 2) : calls_to_reverse_example;
    for_a.insert(for_a.end(), {{"use_cache", "on"}, {"cache", "per-pass"}, {"generate", std::to_string(calls)}});
    for (const char* key : {"call", "step", "token", "cell"}) for_a.push_back({key, ""});
    return {"Per-pass / shared cache",
            fmt::format("K and V kept for every pass, against only the last pass's. It shows only when a looped model "
                        "decodes, so this {}.",
                        suits ? "decodes a token if need be" : "opens the looped Reverse model and decodes its answer"),
            pair_up(std::move(for_a), "cache=last", false, "cache"), differs_only_in(view, "cache")};
}

}  // namespace

std::vector<ComparePreset> compare_presets(const View& view) {
    const bool serial = view.run.spec().block == Block::Serial;
    return {
        {"Serial / parallel",
         "Two different functions: does the FFN read what attention has just written? B is a separately trained twin "
         "where there is one.",
         pair_up({}, serial ? "block=parallel" : "block=serial", true, "dataflow"), differs_only_in(view, "block")},
        {"Loop / batched heads", "The same weights, with the heads run one after another and as one batch.",
         pair_up({{"head_mode", "loop"}}, "head_mode=batched", false, "heads"), differs_only_in(view, "head_mode")},
        {"Separate / fused", "The same weights, with a matmul for each input matrix and with one for all of them.",
         pair_up({{"projection", "separate"}}, "projection=fused", false, "dataflow"),
         differs_only_in(view, "projection")},
        loops_preset(view),
        cache_preset(view),
    };
}

}  // namespace blockscope
