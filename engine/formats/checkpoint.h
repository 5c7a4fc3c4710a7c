#pragma once

#include <map>
#include <string_view>

#include "engine/base/steps.h"
#include "engine/formats/safetensors.h"

namespace blockscope {

/// Where a family's checkpoints keep each weight.
struct TensorNames {
    /// The start of every name but the head's. Checkpoints of the bare model leave it out.
    std::string_view base;
    /// What stands before a layer's number, which counts from 0.
    std::string_view layers;
    /// Our module's name, without layer and without ".weight", to theirs. "attn.qkv" is a fused matrix.
    std::map<std::string_view, std::string_view> modules;
    /// The layers' matrices are stored [inputs, outputs] like ours, not [outputs, inputs] like torch.nn.Linear's.
    bool inputs_first = false;
};

/// The weights of weight_slots(spec), from a checkpoint under a family's names. `place` is for messages.
/// If the spec ties the head but the checkpoint has a different one of its own, the spec is untied.
Steps<Weights> import_weights(const Checkpoint& checkpoint, std::string_view place, std::string_view family,
                              const TensorNames& names, Spec& spec);

/// The same from a checkpoint under our own names.
Steps<Weights> read_own_weights(const Checkpoint& checkpoint, std::string_view place, const Spec& spec);

}  // namespace blockscope
