#pragma once

#include <string>
#include <string_view>

#include "engine/formats/json_value.h"
#include "engine/model/model.h"

namespace blockscope {

/// The `model_type`, and so the `Model::family`, of the models that Blockscope saves.
constexpr std::string_view own_family = "blockscope";

/// The config.json of our own format: all of the model but its weights.
std::string write_own_config(const Model& model);
Model read_own_config(const JsonValue& config);

}  // namespace blockscope
