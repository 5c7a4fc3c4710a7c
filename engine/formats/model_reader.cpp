#include "engine/formats/model_reader.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/formats/families.h"
#include "engine/formats/file_set.h"
#include "engine/formats/own_config.h"
#include "engine/text/plain_text.h"

namespace blockscope {
namespace {

std::optional<std::string> why_too_large(const Model& model) {
    const Spec& spec = model.spec;
    const auto sentence = [](Index value, std::string_view noun, Index limit) {
        return fmt::format("This model has {}, over the limit of {} for running one, so it opens for costing only.",
                           counted(value, noun), grouped(limit));
    };
    const Index parameters = count_parameters(spec);
    if (parameters > limits::half_parameters) return sentence(parameters, "parameter", limits::half_parameters);
    if (parameters > limits::float_parameters && model.has_float_checkpoint) {
        return fmt::format(
            "This model has {} in float32, over the limit of {}, so it opens for costing only. A checkpoint in F16 or "
            "BF16 may have {}.",
            counted(parameters, "parameter"), grouped(limits::float_parameters), grouped(limits::half_parameters));
    }
    if (spec.distinct_layers() > limits::layers) return sentence(spec.distinct_layers(), "layer", limits::layers);
    return std::nullopt;
}

}  // namespace

Steps<Model> assemble_model(JsonValue config, std::string place, std::function<Checkpoint()> open_checkpoint) {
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
        if (!is_runnable(model) || !open_checkpoint) co_return model;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", config.file(), error.what()));
    }
    const Checkpoint checkpoint = open_checkpoint();
    model.has_float_checkpoint = !is_half_precision(checkpoint);
    if (!is_runnable(model)) co_return model;
    Steps<Weights> reading = names ? import_weights(checkpoint, place, model.family, *names, model.spec)
                                   : read_own_weights(checkpoint, place, model.spec);
    model.weights = co_await reading;
    co_return model;
}

Model load_model_from_memory(std::string_view name, std::string_view config_json, std::string_view safetensors) {
    const std::string config_name = fmt::format("{}/{}", name, config_file);
    const JsonValue config = JsonValue::parse(decode_text(config_json, config_name), config_name);
    if (safetensors.empty()) return assemble_model(config).finish();
    const ByteSource source = source_in_memory(fmt::format("{}/{}", name, weights_file), safetensors);
    const auto open = [&] { return open_safetensors(source); };
    return assemble_model(config, source.name, open).finish();
}

std::optional<MissingWeights> why_no_weights(const Model& loaded) {
    if (!loaded.weights.empty()) return std::nullopt;
    if (!loaded.why_cost_only.empty())
        return MissingWeights{MissingWeights::Cause::NotImplemented, loaded.why_cost_only};
    if (const std::optional<std::string> why = why_too_large(loaded)) {
        return MissingWeights{MissingWeights::Cause::TooLarge, *why};
    }
    return MissingWeights{MissingWeights::Cause::ConfigOnly,
                          "This model is a config without model.safetensors, so it has no trained weights."};
}

bool is_runnable(const Model& model) {
    return !why_too_large(model) && model.why_cost_only.empty();
}

}  // namespace blockscope
