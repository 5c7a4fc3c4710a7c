#pragma once

#include "engine/graph/emitter.h"

namespace blockscope {

/// Emits the router and the experts on the input x, and returns their combined output: [T, width].
NodeId emit_experts(Emitter& emit, NodeId x, BlockRecord& record);

}  // namespace blockscope
