#pragma once

#include "engine/cost/cost.h"

/// What the graph's count and the closed formulas share: the sizes of the parts that no graph holds.
namespace blockscope {

struct LayerCount {
    /// How many are stored, and how many run for one token.
    Index distinct = 0;
    Index executed = 0;
};

/// One extra part, with its sizes per layer.
struct ExtraCount {
    CostPart part = CostPart::Adapter;
    LayerCount layers;
    Index parameters = 0;
    /// The matrix entries that one token is multiplied by.
    Index multiplied = 0;
    /// The parameters of the experts that a token is not sent to.
    Index idle = 0;
};

std::vector<ExtraCount> extra_counts(const Spec& spec, const Extras& extras);

/// The layers whose FFN is replaced by experts.
LayerCount expert_layers(const Spec& spec, const Extras& extras);

/// The columns that a head works through for each token looked at: the whole cached vector to score, its latent to mix.
Index latent_context_width(const LatentAttention& latent);

/// The formulas' t. A window caps it only with the cache on; without, masked scores are computed like the rest.
Index tokens_looked_at(const CostQuery& query);

}  // namespace blockscope
