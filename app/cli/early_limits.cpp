#include "app/cli/early_limits.h"

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/runs/run.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/formats/own_config.h"
#include "engine/formats/tokenizer_files.h"

namespace blockscope {
namespace {

/// Even with a token for each byte of the prompt, and some round it. Most runs are, and so skip a reading of the
/// tokenizer.
bool is_surely_within_limits(const Spec& spec, const Scene& scene) {
    try {
        const Setup setup = configure(spec, scene);
        check_run_limits(setup.spec, setup.plan,
                         std::ssize(scene.get(setting::prompt)) + std::ssize(scene.get(setting::ids)) + 8,
                         scene.get(setting::generate));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

void refuse_before_loading(const Scene& scene) {
    const std::string& name = scene.get(setting::model);
    if (Library::is_built_in(name) || !exists(name)) return;
    const ModelFiles files = find_model_files(name);
    Model model = load_model_config(name);
    const bool too_large = why_no_weights(model).value_or(MissingWeights{}).cause == MissingWeights::Cause::TooLarge;
    if (!files.checkpoint || too_large || is_surely_within_limits(model.spec, scene)) return;

    if (model.family != own_family)
        model.vocabulary =
            read_vocabulary(files_of(files.config.parent_path()), model.family, model.spec.vocabulary).finish();
    // Preparing a run looks at no weight.
    NamedModel weightless = describe_model(name, std::move(model));
    weightless.origin = NamedModel::Origin::Pretrained;
    Library library;
    library.add(std::move(weightless));
    prepare(library, scene.with({setting::compare.reset()}));
}

}  // namespace blockscope
