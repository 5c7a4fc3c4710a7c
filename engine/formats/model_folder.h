#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/model/model.h"

namespace blockscope {

// A model folder holds config.json and model.safetensors (or its shards), in our own format or in that of a family
// of transformers. Bad files throw an InputError that names the file and the cause.

/// Takes the folder, or its config.json or one of its checkpoint files. The weights are those of weight_slots(), or
/// none at all: see why_no_weights(). `progress` is called before each weight, and cancels the load by throwing.
Model load_model(const std::filesystem::path& path,
                 const std::function<void(Index parameters_read, Index parameters)>& progress = {});

/// Everything but the weights and a checkpoint's tokenizer, without opening the checkpoint: enough to cost a model.
Model load_model_config(const std::filesystem::path& path);

/// For a model embedded in the program. `safetensors` may be empty; `name` is for messages.
Model load_model_from_memory(std::string_view name, std::string_view config_json, std::string_view safetensors);

struct MissingWeights {
    enum class Cause { ConfigOnly, TooLarge, NotImplemented };
    Cause cause = Cause::ConfigOnly;
    /// A sentence for the user.
    std::string message;
};

/// Why a loaded model came without weights; nothing if it has them.
std::optional<MissingWeights> why_no_weights(const Model& loaded);

/// Whether the model could be run if it had a checkpoint.
bool is_runnable(const Model& model);

/// Writes our own format, making the folder if need be. It replaces a model saved earlier, but no other checkpoint.
/// `model.weights` must fill every slot of the spec, as those from fit_weights() do.
void save_model(const Model& model, const std::filesystem::path& folder);

}  // namespace blockscope
