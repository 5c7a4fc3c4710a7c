#pragma once

#include "engine/graph/builder.h"

namespace blockscope {

/// The graph of one forward call of this model cut down to a single block, with nothing muted. All of a model's
/// blocks have the same shapes, so this stands for any of them.
GraphBuilder single_block(Spec spec, Plan plan, Range tokens);

}  // namespace blockscope
