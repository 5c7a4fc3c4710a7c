#pragma once

#include "engine/graph/kv_cache.h"

namespace blockscope {

/// Emits latent attention's heads on the input x, and returns their outputs side by side: [T, heads · head_width].
NodeId emit_latent_heads(Emitter& emit, KvCache& cache, NodeId x, const Shard& shard, BlockRecord& record);

}  // namespace blockscope
