#include "engine/formats/model_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/files/files.h"
#include "engine/formats/end_tokens.h"
#include "engine/formats/families.h"
#include "engine/formats/model_files.h"
#include "engine/formats/own_config.h"
#include "engine/formats/tokenizer_files.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> why_too_large(const Spec& spec) {
    const auto sentence = [](Index value, std::string_view noun, Index limit) {
        return fmt::format("This model has {}, over the limit of {} for running one, so it opens for costing only.",
                           counted(value, noun), grouped(limit));
    };
    if (const Index parameters = count_parameters(spec); parameters > limits::parameters) {
        return sentence(parameters, "parameter", limits::parameters);
    }
    if (spec.distinct_layers() > limits::layers) return sentence(spec.distinct_layers(), "layer", limits::layers);
    return std::nullopt;
}

/// `open_checkpoint` is empty if there is none, and is not called for a model that cannot be run.
Model assemble_model(const JsonValue& config, std::string_view place,
                     const std::function<Checkpoint()>& open_checkpoint, const LoadProgress& progress) {
    Model model;
    std::optional<TensorNames> names;
    if (const std::string type = config.at("model_type").word(); type == own_family) {
        model = read_own_config(config);
    } else {
        FamilyMapping mapping = map_family(config);
        model.spec = mapping.spec;
        model.family = type;
        model.why_cost_only = mapping.why_cost_only;
        names = std::move(mapping.names);
    }
    try {
        validate(model.spec);
        if (!is_runnable(model) || !open_checkpoint) return model;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", config.file(), error.what()));
    }
    model.weights = names ? import_weights(open_checkpoint(), place, model.family, *names, model.spec, progress)
                          : read_own_weights(open_checkpoint(), place, model.spec, progress);
    return model;
}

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

bool is_own_config(const fs::path& path) {
    try {
        return read_json_file(path).word("model_type", "") == own_family;
    } catch (const InputError&) {
        return false;
    }
}

void finish_saving(const fs::path& folder) {
    if (!is_present(folder / incoming_config_file)) return;
    if (is_present(folder / incoming_weights_file)) replace_file(folder / incoming_weights_file, folder / weights_file);
    replace_file(folder / incoming_config_file, folder / config_file);
}

}  // namespace

Model load_model(const fs::path& path, const LoadProgress& progress) {
    const ModelFiles files = find_model_files(path);
    const fs::path file = files.checkpoint.value_or("");
    std::function<Checkpoint()> open;
    if (files.checkpoint) open = [&] { return open_checkpoint_files(files); };
    Model model = assemble_model(read_json_file(files.config), file.string(), open, progress);
    if (model.family != own_family && is_named(files.config, config_file)) {
        model.vocabulary = read_vocabulary(files.config.parent_path(), model.family, model.spec.vocabulary);
    }
    model.end_tokens = read_end_tokens(files.config);
    return model;
}

Model load_model_config(const fs::path& path) {
    return assemble_model(read_json_file(find_model_files(path).config), "", {}, {});
}

Model load_model_from_memory(std::string_view name, std::string_view config_json, std::string_view safetensors) {
    const std::string config_name = fmt::format("{}/{}", name, config_file);
    const JsonValue config = JsonValue::parse(decode_text(config_json, config_name), config_name);
    if (safetensors.empty()) return assemble_model(config, "", {}, {});
    const ByteSource source{fmt::format("{}/{}", name, weights_file), std::ssize(safetensors),
                            [=](Range range) { return std::string(safetensors.substr(range.first, range.size)); }};
    const auto open = [&] { return open_safetensors(source); };
    return assemble_model(config, source.name, open, {});
}

std::optional<MissingWeights> why_no_weights(const Model& loaded) {
    if (!loaded.weights.empty()) return std::nullopt;
    if (!loaded.why_cost_only.empty())
        return MissingWeights{MissingWeights::Cause::NotImplemented, loaded.why_cost_only};
    if (const std::optional<std::string> why = why_too_large(loaded.spec)) {
        return MissingWeights{MissingWeights::Cause::TooLarge, *why};
    }
    return MissingWeights{MissingWeights::Cause::ConfigOnly,
                          "This model is a config without model.safetensors, so it has no trained weights."};
}

bool is_runnable(const Model& model) {
    return !why_too_large(model.spec) && model.why_cost_only.empty();
}

void save_model(const Model& model, const fs::path& folder) {
    const std::string weights = to_safetensors(weights_to_save(model));
    const std::string config = write_own_config(model);
    for (const fs::path& earlier : {file_in(folder, config_file), folder / incoming_config_file}) {
        if (!is_present(earlier) || is_own_config(earlier)) continue;
        throw InputError(fmt::format("{} holds a {} that Blockscope did not save. Choose another folder.",
                                     folder.string(), earlier.filename().string()));
    }
    make_folder(folder);
    finish_saving(folder);
    StagedFile staged_weights(folder / weights_file, weights);
    StagedFile staged_config(folder / config_file, config);
    staged_weights.commit_as(folder / incoming_weights_file);
    staged_config.commit_as(folder / incoming_config_file);
    finish_saving(folder);
}

}  // namespace blockscope
