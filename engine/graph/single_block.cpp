#include "engine/graph/single_block.h"

#include "engine/model/layers.h"

namespace blockscope {

GraphBuilder single_block(const Spec& spec, Plan plan, Range tokens) {
    plan.mute.clear();
    GraphBuilder builder(layer_spec(spec, 0), plan);
    builder.add_call(tokens);
    return builder;
}

}  // namespace blockscope
