#pragma once

#include <string_view>

#include "engine/base/steps.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/weight_places.h"

namespace blockscope {

/// The weights of weight_slots(spec), from a checkpoint under a family's names. `place` is for messages.
/// If the spec ties the head but the checkpoint has a different one of its own, the spec is untied.
Steps<Weights> import_weights(const Checkpoint& checkpoint, std::string_view place, std::string_view family,
                              const TensorNames& names, Spec& spec);

/// The same from a checkpoint under our own names.
Steps<Weights> read_own_weights(const Checkpoint& checkpoint, std::string_view place, const Spec& spec);

}  // namespace blockscope
