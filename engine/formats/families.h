#pragma once

#include "engine/formats/checkpoint.h"
#include "engine/formats/json_value.h"
#include "engine/model/spec.h"

namespace blockscope {

/// All that differs between families of checkpoints, apart from their fused_order().
struct FamilyMapping {
    Spec spec;
    TensorNames names;
    /// As in Model.
    std::string why_cost_only;
};

/// Maps a transformers config.json by its `model_type`. Absent keys take the defaults that transformers gives them.
FamilyMapping map_family(const JsonValue& config);

}  // namespace blockscope
