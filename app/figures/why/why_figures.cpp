#include "app/figures/why/why_figures.h"

namespace blockscope {

std::vector<Figure> why_figures() {
    return {attention_figure(), all_heads_figure(), lens_figure(),       attribution_figure(), ablation_figure(),
            patching_figure(),  query_key_figure(), embeddings_figure(), merges_figure()};
}

}  // namespace blockscope
