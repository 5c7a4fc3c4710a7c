#include "app/model_files/model_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/platform/storage.h"
#include "engine/formats/end_tokens.h"
#include "engine/formats/own_config.h"
#include "engine/formats/tokenizer_files.h"

namespace blockscope {
namespace {

Weights weights_to_save(const Model& model) {
    Weights saved;
    for (const WeightSlot& slot : weight_slots(model.spec)) {
        const auto found = model.weights.find(slot.name);
        if (found == model.weights.end() || found->second->shape != slot.shape) {
            throw InputError(fmt::format("The model cannot be saved: it has no {} of the right shape.", slot.name));
        }
        if (!std::ranges::all_of(found->second->values, [](float value) { return std::isfinite(value); })) {
            throw InputError(fmt::format("The model cannot be saved: {} holds NaN or infinity.", slot.name));
        }
        saved.insert(*found);
    }
    return saved;
}

bool is_own_config(const Path& path) {
    try {
        return read_json_file(path).word("model_type", "") == own_family;
    } catch (const InputError&) {
        return false;
    }
}

void finish_saving(const Path& folder) {
    if (!is_present(folder / incoming_config_file)) return;
    if (is_present(folder / incoming_weights_file)) replace_file(folder / incoming_weights_file, folder / weights_file);
    replace_file(folder / incoming_config_file, folder / config_file);
}

void refuse_other_checkpoint(const Path& folder) {
    for (const Path& earlier : {file_in(folder, config_file), folder / incoming_config_file}) {
        if (!is_present(earlier) || is_own_config(earlier)) continue;
        throw InputError(fmt::format("{} holds a {} that Blockscope did not save. Choose another folder.",
                                     folder.string(), earlier.filename().string()));
    }
}

}  // namespace

Steps<Model> load_model(Path path) {
    const ModelFiles files = find_model_files(path);
    const Path file = files.checkpoint.value_or("");
    std::function<Checkpoint()> open;
    if (files.checkpoint) open = [&] { return open_checkpoint_files(files); };
    const JsonValue config = read_json_file(files.config);
    const FileSet folder = files_of(files.config.parent_path());
    Steps<Model> assembling = assemble_model(config, file.string(), open);
    Model model = co_await assembling;
    if (model.family != own_family && is_named(files.config, config_file)) {
        model.vocabulary = co_await read_vocabulary(folder, model.family, model.spec.vocabulary);
    }
    model.end_tokens = read_end_tokens(folder, config);
    co_return model;
}

Model load_model_config(const Path& path) {
    const ModelFiles files = find_model_files(path);
    Model model = assemble_model(read_json_file(files.config)).finish();
    // Only between the two limits does the checkpoint's header decide whether the model runs.
    if (is_runnable(model) && count_parameters(model.spec) > limits::float_parameters)
        model.has_float_checkpoint = has_float_checkpoint(files);
    return model;
}

void save_model(const Model& model, const Path& folder) {
    const std::string weights = to_safetensors(weights_to_save(model));
    const std::string config = write_own_config(model);
    refuse_other_checkpoint(folder);
    make_folder(folder);
    finish_saving(folder);
    StagedFile staged_weights(folder / weights_file, weights);
    StagedFile staged_config(folder / config_file, config);
    staged_weights.commit_as(folder / incoming_weights_file);
    staged_config.commit_as(folder / incoming_config_file);
    finish_saving(folder);
}

void check_can_save_model(const Path& folder) {
    refuse_other_checkpoint(folder);
    std::vector<Path> missing;
    for (Path each = folder.lexically_normal(); each.has_relative_path() && !is_present(each);
         each = each.parent_path()) {
        missing.push_back(each);
    }
    const auto tidy_up = [&] {
        for (const Path& made : missing) {
            if (is_folder(made)) remove_file(made);
        }
    };
    try {
        make_folder(folder);
        for (const auto& file : {config_file, weights_file}) const StagedFile trial(folder / file, "trial");
    } catch (const InputError&) {
        tidy_up();
        throw;
    }
    tidy_up();
}

}  // namespace blockscope
