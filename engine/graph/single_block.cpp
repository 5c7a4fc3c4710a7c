#include "engine/graph/single_block.h"

namespace blockscope {

GraphBuilder single_block(Spec spec, Plan plan, Range tokens) {
    spec.layers = spec.loops = 1;
    spec.prelude_layers = spec.coda_layers = 0;
    plan.mute.clear();
    GraphBuilder builder(spec, plan);
    builder.add_call(tokens);
    return builder;
}

}  // namespace blockscope
