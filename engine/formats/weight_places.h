#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/fused_order.h"
#include "engine/model/weights.h"

namespace blockscope {

/// What a family's checkpoints call each weight.
struct TensorNames {
    /// The start of every name but the head's. Checkpoints of the bare model leave it out.
    std::string_view base;
    /// What stands before a layer's number, which counts from 0.
    std::string_view layers;
    /// Our module's name, without layer and without ".weight", to theirs. "{}" stands for the number of an expert or a
    /// head. "attn.qkv", "ffn.gate_up", "attn.kv_down" and "attn.kv" each hold several of our matrices.
    std::map<std::string_view, std::string_view> modules;
    /// The layers' matrices are stored [inputs, outputs] like ours, not [outputs, inputs] like torch.nn.Linear's.
    bool inputs_first = false;
    /// Norms store their gain less 1.
    bool gains_less_one = false;
};

/// Where one weight's numbers lie in a checkpoint.
struct WeightPlace {
    /// One tensor, or one for each row of the weight. The names lack TensorNames::base.
    std::vector<std::string> tensors;
    /// Of each, as it is stored.
    std::vector<Index> shape;
    /// Whether our columns are its rows.
    bool transposed = false;
    /// Those of its columns, as we see it, that make up the weight in turn.
    std::vector<Range> columns;
    /// Is added to every number.
    float offset = 0;
};

/// For one of weight_slots(spec). `order` is the family's fused_order().
WeightPlace place_of_weight(const WeightSlot& slot, const Spec& spec, const TensorNames& names,
                            const std::optional<FusedOrder>& order);

}  // namespace blockscope
