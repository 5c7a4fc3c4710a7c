#include "app/session/runs/request.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/model_files/model_folder.h"
#include "app/session/compare/side_b.h"
#include "app/session/models/memory.h"
#include "app/session/runs/prompts.h"
#include "app/session/runs/run_weights.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/interpret/sweep.h"
#include "engine/model/weight_limits.h"

namespace blockscope {
namespace {

/// Checks the source prompt, and gives it to the patches if there are any.
void prepare_patches(Request& request, const Scene& scene) {
    Setup& setup = request.setup;
    const std::vector<Index> source = source_prompt_ids(*request.source, scene);
    for (const Index id : source) {
        if (!Range{0, setup.spec.vocabulary}.contains(id)) {
            throw InputError(fmt::format("The source prompt has token id {}, and this model's ids run from 0 to {}.",
                                         id, setup.spec.vocabulary - 1));
        }
    }
    if (setup.patches.empty()) return;
    if (source.empty())
        throw InputError("A patch is taken from another prompt: set source_prompt too.", {setting::patch.reset()});
    require_equal_length(request.source->model.vocabulary, request.prompt, source);
    for (std::string& site : setup.patches)
        site = site_name(setup.spec, site_named(setup.spec, std::ssize(source), site));
    setup.patch_source = source;
}

/// Checks the snapshot and the backward pass, and allows for what that takes.
void prepare_learning(Request& request) {
    Setup& setup = request.setup;
    if (const Index kept = std::ssize(snapshots_of(*request.source)); setup.snapshot > kept) {
        throw InputError(
            kept == 0 ? "This model has no snapshots. A run keeps them only until the window that trained it closes."
                      : fmt::format("snapshot is {}, but this run kept {}.", setup.snapshot, kept),
            {setting::snapshot.reset()});
    }
    if (!setup.backward && !setup.stepped) return;
    require_loss(request.prompt);
    if (setup.backward && (!setup.edits.empty() || !setup.gains.empty() || !setup.patches.empty())) {
        throw InputError(
            "Gradients are not taken through an edit, a scaled norm or a patch. Muted parts are fine.",
            {setting::edits.reset(), setting::gains.reset(), setting::patch.reset(), setting::backward.reset()});
    }
    if (setup.stepped) setup.stepped_on = request.prompt;
    request.estimate = check_backward_limits(setup.spec, request.estimate);
}

}  // namespace

bool Request::stops_at(Index token) const {
    return stop_at_end && std::ranges::count(source->model.end_tokens, token) > 0;
}

bool Request::is_quick() const {
    const Index runs = (setup.intervenes() ? 2 : 1) + (setup.patches.empty() ? 0 : 1);
    return estimate.flops < 300'000'000 / runs && estimate.trace_bytes < 20'000'000 / runs &&
           count_parameters(setup.spec) < 2'000'000 && (!side_b || !side_b->request || side_b->request->is_quick());
}

Request prepare(Library& library, const Scene& scene) {
    unpack_carried_models(library, scene);
    Request request{library.open(scene.get(setting::model))};
    const NamedModel& source = *request.source;
    if (source.origin == NamedModel::Origin::ConfigOnly) {
        throw InputError(
            fmt::format("{}: {}", source.name, why_no_weights(source.model).value_or(MissingWeights{}).message));
    }
    request.setup = configure(source.model.spec, scene);
    request.prompt = prompt_ids(source, scene);
    request.calls = request.setup.backward ? 1 : scene.get(setting::generate);
    request.stop_at_end = scene.get(setting::stop_at_end);
    if (request.prompt.empty()) throw InputError("The prompt is empty: give at least one token.");

    const Spec& spec = request.setup.spec;
    request.estimate = check_run_limits(spec, request.setup.plan, std::ssize(request.prompt), request.calls);
    const Index tokens = std::ssize(request.prompt) + request.calls - 1;
    if (spec.positions == Positions::Learned && tokens > spec.max_positions) {
        throw InputError(fmt::format("This model has learned positions for {}, and this run needs {}.",
                                     counted(spec.max_positions, "token"), tokens));
    }
    prepare_patches(request, scene);
    prepare_learning(request);
    const Index parameters = count_parameters(spec);
    const StoredParameters stored = stored_parameters(spec, source.model.weights);
    // A checkpoint that is yet to be read may be in half precision.
    const bool is_unread = source.origin == NamedModel::Origin::Pretrained && source.model.weights.empty();
    if (!is_unread) check_parameter_limits(parameters, parameters - stored.in_half);
    const Index new_weights = (parameters - stored.all) * Index{sizeof(float)};
    require_memory(request.estimate.trace_bytes + new_weights, "This run", "Use fewer tokens, layers or loops.");
    if (scene.has(setting::compare)) request.side_b = prepare_side_b(library, scene, request);
    return request;
}

}  // namespace blockscope
