#pragma once

#include "engine/model/spec.h"

namespace blockscope {

// Closed forms for one layer_spec(). They use no graph and no list of weights.

/// The matrix entries that one token meets in latent attention, and in the router and its own experts.
Index latent_matrices(const Spec& layer);
Index chosen_matrices(const Spec& layer);

Index stream_norm_parameters(const Spec& spec);
Index layer_parameters(const Spec& layer);

}  // namespace blockscope
