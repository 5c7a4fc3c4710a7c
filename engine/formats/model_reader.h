#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/formats/checkpoint.h"
#include "engine/formats/json_value.h"
#include "engine/model/model.h"

namespace blockscope {

/// A model from its config and its checkpoint, in our own format or in that of a family of transformers.
/// `open_checkpoint` is empty if there is none, and is not called for a model that cannot be run. `place` is for
/// messages.
Steps<Model> assemble_model(JsonValue config, std::string place = {}, std::function<Checkpoint()> open_checkpoint = {});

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

}  // namespace blockscope
