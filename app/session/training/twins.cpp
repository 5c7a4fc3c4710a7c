#include "app/session/training/twins.h"

#include <fmt/core.h>

#include <tuple>

#include "app/session/settings/layer_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_spec_setting(const Setting& setting) {
    const bool in_group =
        setting.group == Group::Wiring || setting.group == Group::Shape || setting.group == Group::Parts;
    return in_group && setting.read && setting.key != setting::seed.key;
}

bool trained_alike(const Model& a, const Model& b) {
    return a.training && b.training && a.training->task == b.training->task && a.training->steps == b.training->steps &&
           a.vocabulary == b.vocabulary;
}

std::string wiring_phrase(const Change& change, const Spec& spec) {
    if (change.key == setting::block.key)
        return spec.block == Block::ParallelTwoNorms ? "a parallel block of two norms" : "a " + change.value + " block";
    if (change.key == setting::loops.key) return counted(spec.loops, "loop");
    if (change.key == setting::layers.key) return counted(spec.layers, "layer");
    if (change.key == setting::heads.key) return counted(spec.heads, "head");
    if (change.key == setting::experts.key)
        return spec.has_experts() ? counted(spec.experts.count, "expert") : "one FFN";
    if (change.key == setting::latent_rank.key) return spec.has_latent() ? "a latent of " + change.value : "no latent";
    for (const auto& [declared, how] :
         {std::pair(setting::parallel_layers, "made parallel"), std::pair(setting::serial_layers, "made serial"),
          std::pair(setting::twice_layers, "run twice"), std::pair(setting::skipped_layers, "skipped")}) {
        if (change.key != declared.key) continue;
        const Index count = (spec.rewiring.*declared.field).count({0, spec.distinct_layers()});
        return count == 0 ? fmt::format("no layer {}", how)
                          : fmt::format("layer{} {} {}", count > 1 ? "s" : "", change.value, how);
    }
    return change.key + " " + change.value;
}

}  // namespace

bool same_wiring(Spec a, Spec b) {
    for (Spec* spec : {&a, &b}) spec->norm_between_passes = spec->norm_between_passes && spec->loops > 1;
    return a == b;
}

ModelPtr find_twin(const Library& library, const NamedModel& model, const Spec& wanted) {
    const auto closeness = [&](const NamedModel& other) {
        return std::tuple(other.name == model.name, other.model.training->seed == model.model.training->seed,
                          other.shelf == model.shelf);
    };
    ModelPtr best;
    for (const ModelPtr& other : library.models()) {
        if (!trained_alike(other->model, model.model) || !same_wiring(other->model.spec, wanted)) continue;
        if (!best || closeness(*other) > closeness(*best)) best = other;
    }
    return best;
}

Changes spec_changes(const Spec& from, const Spec& to) {
    Changes changes;
    for (const Setting& setting : all_settings()) {
        if (!is_spec_setting(setting)) continue;
        const std::string value = setting.read(Setup{to});
        bool implied = value == setting.read(Setup{from});
        // These two follow the heads and the width unless they are set.
        if (setting.key == setting::kv_heads.key && to.heads != from.heads) implied = to.kv_heads == to.heads;
        if (setting.key == setting::head_width.key && from.query_width() == from.width)
            implied = to.query_width() == to.width;
        if (!implied) changes.push_back({setting.key, value});
    }
    return changes;
}

Changes changes_to_rewire(const View& view, const NamedModel& model, const Spec& spec) {
    Changes changes{setting::model.to(model.name)};
    for (const auto& entry : view.scene.values()) {
        if (is_spec_setting(setting_named(entry.first))) changes.push_back({entry.first, ""});
    }
    for (const Change& change : spec_changes(model.model.spec, spec)) changes.push_back(change);
    const NamedModel& open = view.run.source();
    if (model.name != open.name) changes.insert(changes.end(), {setting::edits.reset(), setting::patch.reset()});
    if (!view.scene.has(setting::prompt) && !view.scene.has(setting::ids) && model.prompt != open.prompt)
        changes.push_back(setting::prompt.to(open.prompt));
    return changes;
}

Changes changes_to_twin(const View& view, const NamedModel& twin) {
    return changes_to_rewire(view, twin, twin.model.spec);
}

std::string wiring_difference(const Spec& spec, const Spec& other, std::string_view if_many) {
    const Changes changes = spec_changes(other, spec);
    std::vector<std::string> phrases;
    for (const Change& change : changes) phrases.push_back(wiring_phrase(change, spec));
    if (phrases.empty() || phrases.size() > 3) return std::string(if_many);
    return listed(phrases, "and");
}

}  // namespace blockscope
