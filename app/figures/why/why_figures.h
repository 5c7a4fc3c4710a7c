#pragma once

#include "app/figures/registry/figure.h"

namespace blockscope {

Figure attention_figure();
Figure all_heads_figure();
Figure lens_figure();
Figure attribution_figure();
Figure ablation_figure();
Figure patching_figure();
Figure query_key_figure();
Figure embeddings_figure();
Figure merges_figure();

}  // namespace blockscope
