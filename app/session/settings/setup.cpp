#include "app/session/settings/setup.h"

#include <fmt/core.h>

#include "app/session/compare/gains.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/graph/mistake.h"
#include "engine/interpret/sweep.h"

namespace blockscope {
namespace {

[[noreturn]] void refuse_uneven_heads(const Spec& spec) {
    std::vector<Fix> fixes;
    const Index below = spec.width / spec.heads * spec.heads;
    if (below > 0) fixes.push_back(setting::width.to(below));
    fixes.push_back(setting::width.to(checked_sum(below, spec.heads)));
    for (const Index heads : nearest_divisors(spec.width, spec.heads)) fixes.push_back(setting::heads.to(heads));
    throw InputError(fmt::format("{} cannot be split evenly among {}: width must be a multiple of heads.",
                                 counted(spec.width, "column"), counted(spec.heads, "head")),
                     fixes);
}

}  // namespace

std::vector<Intervention> Setup::interventions() const {
    std::vector<Intervention> all;
    all.reserve(gains.size() + edits.size());
    for (const GainScale& gain : gains) all.push_back({gain.weight(), {}, Multiple{static_cast<float>(gain.factor)}});
    for (const Edit& edit : edits) all.push_back(set_cell(edit.tensor, edit.cell, edit.value));
    return all;
}

Setup Setup::without_interventions() const {
    Setup plain = *this;
    plain.plan.mute.clear();
    plain.edits.clear();
    plain.gains.clear();
    plain.patches.clear();
    plain.patch_source.clear();
    return plain;
}

Steps<Inference> Setup::start(Weights weights) const {
    std::vector<Intervention> all = interventions();
    if (!patches.empty()) {
        Inference source(spec, plan, weights, all);
        co_await source.feed(patch_source);
        for (const std::string& site : patches)
            all.push_back(patch_at(source, site_named(spec, std::ssize(patch_source), site)));
    }
    co_return Inference(spec, plan, std::move(weights), std::move(all),
                        backward ? std::optional(descent) : std::nullopt);
}

std::string Setup::key() const {
    std::string text = fmt::format("{}\n{}\n{}\n{}", joined(plan.mute, ","), edits_text(edits), gains_text(gains),
                                   joined(patches, ","));
    for (const Index id : patch_source) text += fmt::format(" {}", id);
    for (const Index id : stepped_on) text += fmt::format(",{}", id);
    text.append("\n").append(plan.mistake_variant);
    const Setup greedy{
        .spec = spec, .plan = plan, .seed = seed, .descent = stepped ? descent : Descent{}, .snapshot = snapshot};
    for (const Setting& setting : all_settings()) {
        if (setting.read) text.append("\n").append(setting.read(greedy));
    }
    return text;
}

Setup configure(const Spec& model, const Scene& scene) {
    Setup setup{model};
    for (const auto& [key, value] : scene.values()) {
        if (const Setting& setting = setting_named(key); setting.write) setting.write(setup, value);
    }

    Spec& spec = setup.spec;
    if (!scene.has(setting::kv_heads) && spec.heads != model.heads) spec.kv_heads = spec.heads;
    // A model whose heads do not tile its width keeps its own head width.
    if (!scene.has(setting::head_width) && model.query_width() == model.width) {
        if (spec.width % spec.heads != 0) refuse_uneven_heads(spec);
        spec.head_width = spec.width / spec.heads;
    }
    validate(spec, setup.plan);
    if (spec.runs_of(spec.layers_of(Stage::Loop)) == 0) {
        throw InputError("skipped_layers leaves no layer of the stack to run.", {setting::skipped_layers.reset()});
    }
    if (const std::optional<InputError> refusal = mistake_refusal(spec, setup.plan)) throw InputError(*refusal);
    validate_gains(spec, setup.gains);
    return setup;
}

}  // namespace blockscope
