#pragma once

#include "engine/model/weights.h"

namespace blockscope {

/// Of the spec's parameters, those for which `stored` has a tensor of the right shape; and those of them that it has in
/// half precision.
struct StoredParameters {
    Index all = 0;
    Index in_half = 0;
};
StoredParameters stored_parameters(const Spec& spec, const Weights& stored);

/// Throws an InputError if a model is too large to run. `in_floats` of its parameters are known to be float32.
void check_parameter_limits(Index parameters, Index in_floats = 0);

}  // namespace blockscope
