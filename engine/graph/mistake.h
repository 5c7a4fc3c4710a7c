#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/graph/plan.h"
#include "engine/model/fused_order.h"

/// What a plan's mistake means for one model.
namespace blockscope {

/// The forms that a mistake can take in this model, the default first. Empty for one that has a single form.
/// `head-order` also takes any list of the heads.
std::vector<std::string> mistake_variants(const Spec& spec, Mistake mistake);

/// Why the plan's mistake cannot be made in this model, with the settings that would allow it; nothing if it can.
std::optional<InputError> mistake_refusal(const Spec& spec, const Plan& plan);

/// The plan as it runs: with its variant filled in and the cache policy that its mistake implies. A mistake that
/// cannot be made is left out, since a plan is also laid over single layers and other wirings of its model.
Plan settle_mistake(const Spec& spec, Plan plan);

// The plans below must be settled.

/// A layer's spec with the mistakes that are only another wiring: its block, and its rotary pairs.
Spec mistaken_layer(Spec layer, const Plan& plan);

/// Whether the plan makes this mistake in the branch "attn" or "ffn".
bool makes_in_branch(const Plan& plan, Mistake mistake, std::string_view branch);
/// Whether the matrix "q", "k", "v" or "o" is used transposed.
bool is_transposed(const Spec& spec, const Plan& plan, std::string_view matrix);
/// Whether the heads' outputs are joined by a `view`, with no transpose before it.
bool merges_by_view(const Plan& plan);
/// The heads from left to right, from 0, under `head-order`.
std::vector<Index> mistaken_head_order(const Spec& spec, const Plan& plan);

/// How the fused matrix is stored, and how it is read, under `fused-order`.
struct MistakenOrders {
    FusedOrder stored;
    FusedOrder read;
};
MistakenOrders mistaken_fused_orders(const Spec& spec, const Plan& plan);

}  // namespace blockscope
