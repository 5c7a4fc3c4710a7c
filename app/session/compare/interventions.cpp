#include "app/session/compare/interventions.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/gains.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"
#include "engine/interpret/sweep.h"

namespace blockscope {
namespace {

/// As the `mute` setting names it.
std::string mute_name(const MutablePart& part, Index pass) {
    const std::string always = fmt::format("{}.{}", layer_name(part.stage, part.layer), part.part);
    return pass < 0 || part.stage != Stage::Loop ? always : fmt::format("pass{}.{}", pass + 1, always);
}

Range covered_passes(const Run& run, const MutablePart& part) {
    if (part.stage != Stage::Loop) return {0, 1};
    return part.pass < 0 ? Range{0, run.spec().loops} : Range{part.pass, 1};
}

/// Reads a name that the engine has accepted.
MutablePart part_named(std::string_view name) {
    MutablePart part;
    for (const std::string_view word : split(name, ".")) {
        const auto number = [&](std::string_view stem) {
            return parse_integer(word.substr(stem.size())).value_or(1) - 1;
        };
        if (word == "prelude" || word == "coda") {
            part.stage = word == "coda" ? Stage::Coda : Stage::Prelude;
        } else if (word.starts_with("pass")) {
            part.pass = number("pass");
        } else if (word.starts_with("layer")) {
            part.layer = number("layer");
        } else if (word != "again") {
            part.part.append(part.part.empty() ? "" : ".").append(word);
        }
    }
    return part;
}

std::string layer_words(const MutablePart& part) {
    const std::string_view stage = part.stage == Stage::Coda ? "coda " : part.stage == Stage::Prelude ? "prelude " : "";
    return fmt::format("{}layer {}", stage, part.layer + 1);
}

/// To the end of the first block that holds the part, where both of its branches have run.
Changes visit_block(const View& view, const MutablePart& part) {
    for (const BlockRecord& block : view.call().blocks) {
        const Place& place = block.place;
        if (place.stage == part.stage && place.layer == part.layer && (part.pass < 0 || place.pass == part.pass))
            return move_to(view, step_at_or_before(view.graph(), block.stream_out));
    }
    return {};
}

ListedIntervention describe_mute(const View& view, const std::string& name) {
    const MutablePart part = part_named(name);
    const std::string_view head = "attn.head";
    const std::string what = part.part == "ffn"    ? "FFN"
                             : part.part == "attn" ? "Attention"
                                                   : "Head " + part.part.substr(head.size());
    const bool looped = part.stage == Stage::Loop && view.run.spec().loops > 1;
    const std::string when = !looped ? "" : part.pass < 0 ? ", every pass" : fmt::format(", pass {}", part.pass + 1);
    std::vector<std::string> others = view.run.plan().mute;
    std::erase(others, name);
    return {fmt::format("{} muted in {}{}{}", what, layer_words(part),
                        name.find(again_suffix) == std::string::npos ? "" : " again", when),
            {setting::mute.to(joined(others, ", "))},
            visit_block(view, part)};
}

ListedIntervention describe_gain(const View& view, const GainScale& gain) {
    const std::string factor = number_text(gain.factor);
    const Changes remove = set_gain(view.run, gain.norm, 1);
    if (gain.norm == "final_norm") {
        return {"Final norm's gain × " + factor, remove,
                move_to(view, step_at_or_before(view.graph(), view.call().final_norm))};
    }
    const MutablePart part = part_named(gain.norm);
    if (part.part.ends_with("_norm") && !part.part.ends_with("out_norm"))
        return {fmt::format("The gain of {} × {} in {}", part.part, factor, layer_words(part)), remove,
                visit_block(view, part)};
    const bool shared = layer_spec(view.run.spec(), part.stage, part.layer).shares_norm() && part.part == "attn.norm";
    const std::string_view owner = shared ? "Shared" : part.part.starts_with("ffn") ? "FFN" : "Attention";
    return {fmt::format("{} {}norm's gain × {} in {}", owner, part.part.ends_with("out_norm") ? "sandwich " : "",
                        factor, layer_words(part)),
            remove, visit_block(view, part)};
}

ListedIntervention describe_edit(const View& view, const Edit& edit) {
    std::vector<Edit> others = view.run.request.setup.edits;
    std::erase(others, edit);
    const Changes remove{setting::edits.to(edits_text(others))};
    const std::optional<CellRef> ref = edited_cell(view.graph(), view.focus.call, edit);
    if (!ref) return {edits_text({edit}) + " has no effect: this run has no such cell", remove, {}};
    const Node& node = view.graph()[ref->node];
    const std::string place = node.is_weight()        ? node.name
                              : node.place.layer >= 0 ? place_text(view.run.spec(), node.place)
                                                      : "";
    return {fmt::format("{} set to {} at {}{}{}", title_of(view.run, ref->node), number_text(edit.value),
                        cell_text(view.run, *ref), place.empty() ? "" : " in ", place),
            remove, select_cell(view, *ref)};
}

ListedIntervention describe_patch(const View& view, const std::string& name) {
    const Site site = site_named(view.run.spec(), std::ssize(view.run.request.prompt), name);
    const BlockRecord& block = view.graph().calls.front().blocks[site.block];
    const bool is_head = site.kind == Site::Kind::Head;
    std::vector<std::string> others = view.run.request.setup.patches;
    std::erase(others, name);
    Changes visit = move_to(
        view, step_at_or_before(view.graph(), is_head ? block.heads[site.number].output.node : block.stream_in));
    visit.push_back((is_head ? setting::head : setting::token).to(site.number + 1));
    return {fmt::format("{} {} {} {} taken from the source prompt", is_head ? "Head" : "The stream of token",
                        site.number + 1, is_head ? "in" : "before", place_text(view.run.spec(), block.place)),
            {setting::patch.to(joined(others, ", "))},
            visit};
}

}  // namespace

std::vector<ListedIntervention> interventions_of(const View& view) {
    const Setup& setup = view.run.request.setup;
    std::vector<ListedIntervention> all;
    for (const std::string& name : setup.plan.mute) all.push_back(describe_mute(view, name));
    for (const GainScale& gain : setup.gains) all.push_back(describe_gain(view, gain));
    for (const Edit& edit : setup.edits) all.push_back(describe_edit(view, edit));
    for (const std::string& name : setup.patches) all.push_back(describe_patch(view, name));
    return all;
}

Changes clear_interventions() {
    return {setting::mute.reset(), setting::gains.reset(), setting::edits.reset(), setting::patch.reset()};
}

std::vector<Index> muted_passes(const Run& run, const MutablePart& part) {
    const std::vector<std::string>& muted = run.plan().mute;
    if (std::ranges::none_of(muted, [&](const std::string& name) { return name.ends_with(part.part); })) return {};
    const auto named = [&](Index pass) { return std::count(muted.begin(), muted.end(), mute_name(part, pass)) > 0; };
    const Range covered = covered_passes(run, part);
    std::vector<Index> passes;
    for (Index pass = covered.first; pass < covered.end(); ++pass) {
        if (named(-1) || named(pass)) passes.push_back(pass);
    }
    return passes;
}

bool is_wholly_muted(const Run& run, const MutablePart& part) {
    return std::ssize(muted_passes(run, part)) == covered_passes(run, part).size;
}

Changes toggle_mute(const Run& run, const MutablePart& part) {
    const MutablePart everywhere{part.stage, part.layer, part.part};
    const Range covered = covered_passes(run, part);
    const Index all = covered_passes(run, everywhere).size;
    std::vector<Index> passes = muted_passes(run, everywhere);
    std::erase_if(passes, [&](Index pass) { return covered.contains(pass); });
    if (!is_wholly_muted(run, part)) {
        for (Index pass = covered.first; pass < covered.end(); ++pass) passes.push_back(pass);
    }
    std::sort(passes.begin(), passes.end());
    if (std::ssize(passes) == all) passes = {-1};

    std::vector<std::string> names = run.plan().mute;
    for (Index pass = -1; pass < all; ++pass) std::erase(names, mute_name(part, pass));
    for (const Index pass : passes) names.push_back(mute_name(part, pass));
    return {setting::mute.to(joined(names, ", "))};
}

double gain_factor(const Run& run, const std::string& norm) {
    for (const GainScale& gain : run.request.setup.gains) {
        if (gain.norm == norm) return gain.factor;
    }
    return 1;
}

Changes set_gain(const Run& run, const std::string& norm, double factor) {
    std::vector<GainScale> gains = run.request.setup.gains;
    std::erase_if(gains, [&](const GainScale& gain) { return gain.norm == norm; });
    if (factor != 1) gains.push_back({norm, factor});
    return {setting::gains.to(gains_text(gains))};
}

std::string why_not_editable(const Run& run, const CellRef& ref) {
    const Node& node = run.graph()[ref.node];
    if (node.part == Part::Tokens) return "To change a token, change the prompt.";
    if (node.is_probe()) return "Only for looking at: the model does not read it.";
    return {};
}

bool is_edited(const Run& run, const CellRef& ref) {
    const CellRef stored = stored_cell(run, ref);
    return run.trace().is_overwritten(stored.node, stored.cell);
}

Changes edit_inspected(const View& view, std::optional<float> value) {
    const Graph& graph = view.graph();
    const CellRef cell = stored_cell(view.run, view.focus.trail.back());
    const Index call = std::max<Index>(0, graph[cell.node].place.call);
    std::vector<Edit> edits = view.run.request.setup.edits;
    std::erase_if(edits, [&](const Edit& edit) { return edited_cell(graph, call, edit) == cell; });
    if (value) edits.push_back(edit_of(graph, cell, *value));
    return {setting::edits.to(edits_text(edits)), setting::cell.to(trail_text(graph, view.focus.trail))};
}

}  // namespace blockscope
