#include "app/session/check/check_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/model_files/model_files.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/graph/mistake.h"

namespace blockscope {
namespace {

bool names_activations(const Path& path) try {
    return std::ranges::any_of(open_safetensors(open_file(path)), [](const auto& entry) {
        return entry.first.starts_with("pass1.") || entry.first == "embed" || entry.first == "logits";
    });
} catch (const InputError&) {
    // Whatever opens it next says what is wrong with it.
    return false;
}

}  // namespace

bool is_learner_file(const Path& path) {
    const std::string ending = lower_case(path.extension().string());
    if (is_folder(path)) return false;
    if (ending == ".npz" || ending == ".npy" || ending == ".pkl") return true;
    if (ending != ".safetensors" && ending != ".pt" && ending != ".pth") return false;
    const bool like_model =
        lower_case(path.filename().string()).starts_with("model") || exists(file_in(path.parent_path(), "config.json"));
    return !like_model || names_activations(path);
}

Steps<TensorCheck> check_tensor_file(RunPtr run, Path path) {
    ByteSource source = open_file(path);
    source.name = path.filename().string();
    Steps<SavedTensors> reading = read_saved_tensors(std::move(source));
    SavedTensors saved = co_await reading;
    Steps<TensorCheck> checking = check_tensors(std::move(run), std::move(saved));
    co_return co_await checking;
}

Changes changes_to_check(const Scene& scene, const Path& path) {
    constexpr Index rounds = 1'000'000;
    return {setting::check_file.to(path.string()),
            setting::check_round.to(scene.get(setting::check_round) % rounds + 1), setting::check_tensor.reset()};
}

Finding<TensorCheck> shown_check(const View& view) {
    const std::string file = view.scene.get(setting::check_file);
    return view.run.results.ask<TensorCheck>(
        view.scheduler, {"check", fmt::format("{} {}", view.scene.get(setting::check_round), file), 1},
        [run = view.run.shared_from_this(), file] { return check_tensor_file(run, file); });
}

Changes changes_to_make(const Run& run, const Diagnosis& diagnosis) {
    Changes changes{setting::mistake.to(diagnosis.mistake), setting::mistake_variant.to(diagnosis.variant)};
    Plan plan = run.request.setup.plan;
    plan.mistake = diagnosis.mistake;
    plan.mistake_variant = diagnosis.variant;
    if (mistake_refusal(run.spec(), plan))
        changes.insert(changes.end(), {setting::head_mode.reset(), setting::devices.reset()});
    return changes;
}

}  // namespace blockscope
