#pragma once

#include "engine/graph/plan.h"

namespace blockscope {

/// Which of the exported modules holds which matrices. The code and the weights' file both follow it.
struct ModuleLayout {
    /// The block holds one matrix for the inputs of both its branches, and one for their outputs.
    bool shared_in = false;
    bool shared_out = false;
    /// Matrices that are joined within a branch.
    bool fused_qkv = false;
    bool fused_gate_up = false;
    /// Attention is a list of heads; each has its own Q matrix; and its own K and V too, which grouped heads have not.
    bool head_loop = false;
    bool own_q = false;
    bool own_kv = false;
};

/// Throws an InputError if fusion would join the branches in some layers and not in others.
ModuleLayout module_layout(const Spec& spec, const Plan& plan);

}  // namespace blockscope
