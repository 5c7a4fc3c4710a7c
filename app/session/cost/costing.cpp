#include "app/session/cost/costing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/cost/real_models.h"
#include "app/session/models/library.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index usual_cost_context = 8192;
/// A setting of the model that the panel has a control for, and the setting of that control.
struct CostedSetting {
    const Setting& of_model;
    const Setting& of_panel;
};

std::array<CostedSetting, 4> cost_controls() {
    return {{{setting::loops, setting::cost_loops},
             {setting::block, setting::cost_block},
             {setting::kv_heads, setting::cost_kv_heads},
             {setting::cache, setting::cost_cache}}};
}

Changes costing_changes(const Scene& scene) {
    Changes changes;
    for (const std::string_view pair : split(scene.get(setting::cost_set), ";")) {
        const std::size_t equals = pair.find('=');
        if (equals == std::string_view::npos || !setting_named(pair.substr(0, equals)).write) {
            throw InputError(fmt::format("cost_set has \"{}\", but takes settings of a model, such as layers=24.",
                                         excerpt(pair, 80)));
        }
        changes.push_back({std::string(pair.substr(0, equals)), std::string(pair.substr(equals + 1))});
    }
    for (const CostedSetting& control : cost_controls()) {
        if (scene.has(control.of_panel)) changes.push_back({control.of_model.key, scene.text(control.of_panel)});
    }
    return changes;
}

CostedModel costed_entry(const CatalogueEntry& entry) {
    return {entry.title, entry.spec, &entry};
}

/// The model that the Cost panel is about. Any but the open one and the catalogue's may be on the disk.
Finding<CostedModel> model_on_show(const View& view) {
    const NamedModel& open = view.run.source();
    const std::string& name = view.scene.get(setting::cost_model);
    const CatalogueEntry* entry = built_in_catalogue().find(name);
    if (!name.empty() && entry == nullptr) {
        return open.results->ask<CostedModel>(view.scheduler_if(!Library::is_built_in(name)), {"costed", name, 1},
                                              [name] { return costed_model(name); });
    }
    return {
        std::make_shared<CostedModel>(name.empty() ? CostedModel{open.title, open.model.spec} : costed_entry(*entry)),
        true};
}

ShownCost work_out_shown_cost(const Scene& scene, const Run& run, const CostedModel& model) {
    const bool open_model = !scene.has(setting::cost_model);
    // A muted part is still computed, and may name a pass that the panel's loops do not have.
    const Scene settings = open_model ? scene.with({setting::mute.reset()}) : Scene{};
    const Index context =
        scene.get(setting::cost_context).value_or(open_model ? std::ssize(run.inference.ids()) : usual_cost_context);
    const Index bits = scene.get(setting::cost_bits);
    ShownCost shown{"", cost_report(model, settings.with(costing_changes(scene)), context, bits),
                    cost_report(model, settings, context, bits)};

    const std::vector<std::string> names = overlaid_names(scene);
    if (names.size() > max_overlaid) {
        throw InputError(fmt::format("cost_overlay has {} models, and the limit is {}.", names.size(), max_overlaid));
    }
    for (const std::string& each : names) shown.overlaid.push_back(&built_in_catalogue().at(each));
    return shown;
}

/// Whether a name stands for a folder or a file, and not for a built-in model.
bool names_a_path(const std::string& name) {
    return exists(name) && (!Library::is_built_in(name) || built_in_catalogue().find(name) != nullptr);
}

bool can_be_run(const std::string& path) {
    return is_runnable(load_model_config(path)) && find_model_files(path).checkpoint;
}

}  // namespace

CostedModel costed_model(const std::string& name) {
    if (const CatalogueEntry* entry = catalogue_model(name)) return costed_entry(*entry);
    if (names_a_path(name)) {
        const Model model = load_model_config(name);
        return {title_of_model_path(name), model.spec, nullptr,
                can_be_run(name) ? "" : why_no_weights(model).value_or(MissingWeights{}).message, model.why_cost_only};
    }
    const ModelPtr named = Library().open_without_weights(name);
    return {named->title, named->model.spec};
}

CostedModel costed_model(const Scene& scene) {
    if (!is_carried_name(scene.get(setting::model))) return costed_model(scene.get(setting::model));
    Library library;
    unpack_carried_models(library, scene);
    const ModelPtr named = library.open(scene.get(setting::model));
    return {named->title, named->model.spec};
}

CostReport cost_report(CostedModel model, const Scene& settings, Index context, Index cache_bits) {
    const Setup setup = configure(model.spec, settings);
    const CatalogueEntry* entry = model.entry;
    const CostQuery query{setup.spec, setup.plan, context, cache_bits};
    CostReport report{std::move(model), query, cost_of(query), cost_formulas(query), cost_notes(query)};
    if (!report.model.caveat.empty()) report.notes.push_back(report.model.caveat);
    if (entry != nullptr && !entry->note.empty()) {
        report.notes.push_back((setup.spec == entry->spec ? "" : "As published: ") + entry->note);
    }
    return report;
}

std::string shape_text(const CostQuery& query) {
    const Spec& spec = query.spec;
    std::string layers = counted(spec.layers, "layer");
    if (spec.distinct_layers() > spec.layers)
        layers = fmt::format("{} + {} + {} layers", spec.prelude_layers, spec.layers, spec.coda_layers);
    std::string text = fmt::format("{} · {} · width {} · {} of {} · FFN {} · vocabulary {}", wiring_label(spec), layers,
                                   grouped(spec.width), counted(spec.heads, "head"), grouped(spec.head_width),
                                   grouped(spec.ffn_width), grouped(spec.vocabulary));
    if (spec.has_latent()) text += fmt::format(" · latent {}", grouped(spec.latent.rank));
    if (spec.has_experts())
        text += fmt::format(" · {} of {}", counted(spec.experts.count, "expert"), grouped(spec.expert_width()));
    if (query.plan.devices > 1) text += fmt::format(" · summed over {} devices", query.plan.devices);
    return text;
}

std::string costing_key(const Scene& scene) {
    std::string key;
    for (const auto& [name, value] : scene.values()) {
        if (name.starts_with("cost_")) key += fmt::format("{}={}\n", name, value);
    }
    return key;
}

std::shared_ptr<const ShownCost> shown_cost(const View& view) {
    const Finding<CostedModel> model = model_on_show(view);
    if (!model.current)
        return std::make_shared<ShownCost>(ShownCost{model.waiting() ? "Reading its config…" : model.problem});
    return view.run.remember("cost\n" + costing_key(view.scene), [&] {
        try {
            return work_out_shown_cost(view.scene, view.run, *model.value);
        } catch (const InputError& error) {
            return ShownCost{error.what()};
        }
    });
}

Changes changes_to_reset_cost(const Scene& scene) {
    Changes changes;
    for (const CostedSetting& control : cost_controls()) {
        if (scene.has(control.of_panel)) changes.push_back({control.of_panel.key, ""});
    }
    if (scene.has(setting::cost_set)) changes.push_back(setting::cost_set.reset());
    return changes;
}

Changes changes_to_cost(const Scene& scene, const std::string& model) {
    Changes changes = changes_to_reset_cost(scene);
    changes.insert(changes.begin(), setting::cost_model.to(model));
    // Real models are compared at one context, but the open model's few tokens are no use to them.
    if (model.empty() == scene.has(setting::cost_model)) changes.push_back(setting::cost_context.reset());
    return changes;
}

std::vector<std::string> overlaid_names(const Scene& scene) {
    std::vector<std::string> names;
    for (const std::string_view piece : split(scene.get(setting::cost_overlay), ",; ")) {
        std::string name = lower_case(piece);
        if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(std::move(name));
    }
    return names;
}

Change toggled_overlay(const Scene& scene, const std::string& name) {
    std::vector<std::string> names = overlaid_names(scene);
    if (std::erase(names, name) == 0) names.push_back(name);
    if (names.size() > max_overlaid) names.erase(names.begin(), names.end() - max_overlaid);
    return setting::cost_overlay.to(joined(names, ","));
}

Scene scene_for_costing(const Scene& scene) {
    const std::string& name = scene.get(setting::model);
    const CatalogueEntry* entry = catalogue_model(name);
    if (entry == nullptr && !names_a_path(name)) return scene;
    const CostedModel model = costed_model(name);
    if (entry == nullptr && model.why_no_weights.empty()) return scene;
    // Only for its refusals.
    cost_report(model, scene, scene.get(setting::cost_context).value_or(usual_cost_context),
                scene.get(setting::cost_bits));

    Scene shown = scene.with(changes_to_open(scene, entry != nullptr ? miniature_name(*entry) : ""));
    shown.set(setting::cost_model.to(entry != nullptr ? entry->name : absolute(name).string()));
    if (!scene.has(setting::page)) shown.set(setting::page.to("cost"));
    const auto controls = cost_controls();
    std::vector<std::string> others;
    for (const auto& [key, value] : scene.values()) {
        const Setting& setting = setting_named(key);
        const auto control =
            std::ranges::find(controls, key, [](const CostedSetting& each) { return each.of_model.key; });
        if (control != controls.end()) {
            if (!scene.has(control->of_panel)) shown.set({control->of_panel.key, value});
        } else if (setting.write && setting.group < Group::Interventions) {
            others.push_back(fmt::format("{}={}", key, value));
        }
    }
    if (scene.has(setting::cost_set)) others.push_back(scene.get(setting::cost_set));
    shown.set(setting::cost_set.to(joined(others, "; ")));
    return shown;
}

}  // namespace blockscope
