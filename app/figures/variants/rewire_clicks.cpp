#include "app/figures/variants/rewire_clicks.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/figures/why/why_parts.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "engine/graph/mistake.h"

namespace blockscope {
namespace {

/// "layer 4", "layers 4–6"
std::string layers_text(Range layers) {
    return layers.size == 1 ? fmt::format("layer {}", layers.end())
                            : fmt::format("layers {}–{}", layers.first + 1, layers.end());
}

/// The end of this layer in its first pass or, if it is skipped, of the nearest that runs.
std::string step_near(const Spec& spec, Index layer) {
    std::string step;
    for (const Stage stage : {Stage::Prelude, Stage::Loop, Stage::Coda}) {
        for (const LayerRun& run : layer_runs(spec, stage)) {
            step = fmt::format("{}{}{}.resid_post", stage == Stage::Loop ? "pass1." : "", layer_name(stage, run.layer),
                               run.again ? again_suffix : "");
            const Index own = spec.layers_of(stage).first + run.layer;
            if (own >= layer && run.again == spec.rewiring.twice.contains(own)) return step;
        }
    }
    return step;
}

}  // namespace

std::string_view rewire_words(const Spec& spec, Rewire how) {
    if (how == Rewire::Parallel) return spec.block == Block::Serial ? "made parallel" : "made serial";
    return how == Rewire::Twice ? "run twice" : "skipped";
}

bool is_rewired(const Spec& spec, Range layers, Rewire how) {
    Rewiring rewiring = spec.rewiring;
    return layers_for(rewiring, how, spec.block).count(layers) == layers.size;
}

Changes toggle_rewiring(const View& view, Range layers, Rewire how) {
    Spec spec = view.run.spec();
    Rewiring& rewiring = spec.rewiring;
    if (is_rewired(spec, layers, how)) {
        layers_for(rewiring, how, spec.block).remove(layers);
    } else {
        (how == Rewire::Skipped ? rewiring.twice : rewiring.skipped).remove(layers);
        if (how == Rewire::Parallel) (spec.block == Block::Serial ? rewiring.serial : rewiring.parallel).remove(layers);
        layers_for(rewiring, how, spec.block).add(layers);
    }
    if (spec.runs_of(spec.layers_of(Stage::Loop)) == 0) return {};
    Changes changes = changes_to_rewiring(view, rewiring);
    if (mistake_refusal(spec, view.run.request.setup.plan)) changes.push_back(setting::mistake.reset());
    changes.insert(changes.end(), {setting::step.to(step_near(spec, layers.last())), setting::cell.reset(),
                                   setting::chosen_layer.reset(), setting::pan.reset(),
                                   setting::fold.to(how == Rewire::Parallel ? Fold::Block : Fold::Model)});
    return changes;
}

Range marked_range(const View& view) {
    const std::vector<std::string_view> ends = split(view.scene.get(setting::marked_layers), "-");
    if (ends.empty()) return {};
    const Index first = parse_integer(ends.front()).value_or(0);
    const Index last = parse_integer(ends.back()).value_or(0);
    return first >= 1 && first <= last && last <= view.run.spec().distinct_layers() ? Range{first - 1, last - first + 1}
                                                                                    : Range{};
}

Hit mark_hit(const View& view, Index layer) {
    const Range marked = marked_range(view);
    if (marked == Range{layer, 1}) return {{setting::marked_layers.reset()}, "Click to unmark it."};
    if (marked.size != 1) {
        return {{setting::marked_layers.to(std::to_string(layer + 1))},
                fmt::format("Marks layer {}. Then click another, to mark a range.", layer + 1)};
    }
    const Range range{std::min(layer, marked.first), std::abs(layer - marked.first) + 1};
    return {{setting::marked_layers.to(fmt::format("{}-{}", range.first + 1, range.end()))},
            "Marks " + layers_text(range) + "."};
}

std::vector<ChipGroup> rewire_chips(const View& view, bool is_swept) {
    const Spec& spec = view.run.spec();
    const Range marked = marked_range(view);
    ChipGroup ways{"Marked layers"};
    for (const Rewire how : all_rewires) {
        const bool any = marked.size > 0;
        ways.chips.push_back({std::string(rewire_words(spec, how)),
                              any ? toggle_rewiring(view, marked, how) : Changes{},
                              any && is_rewired(spec, marked, how),
                              any ? "Rewires " + layers_text(marked) + ", or puts that back."
                                  : "Click a layer's number, and then another, to mark a range."});
    }
    Changes back = changes_to_rewiring(view, {});
    if (!back.empty())
        back.insert(back.end(), {setting::step.reset(), setting::cell.reset(), setting::chosen_layer.reset()});
    return {ways, {"", {{"Put all back", back, false, "Takes back all rewiring."}}}, sweep_chips(view, is_swept)};
}

}  // namespace blockscope
