#include "engine/model/weight_limits.h"

#include <fmt/core.h>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {

StoredParameters stored_parameters(const Spec& spec, const Weights& stored) {
    StoredParameters count;
    if (stored.empty()) return count;
    for (const WeightSlot& slot : weight_slots(spec)) {
        const auto found = stored.find(slot.name);
        if (!slot.is_parameter || found == stored.end() || found->second->shape != slot.shape) continue;
        count.all += slot.shape.size();
        if (found->second->half) count.in_half += slot.shape.size();
    }
    return count;
}

void check_parameter_limits(Index parameters, Index in_floats) {
    if (parameters <= limits::half_parameters && in_floats <= limits::float_parameters) return;
    throw InputError(fmt::format(
        "{} parameters is over the limit for running a model: {}M in float32, or {:g} billion from a checkpoint in "
        "half precision. It can still be costed.",
        grouped(parameters), limits::float_parameters / 1'000'000, static_cast<double>(limits::half_parameters) / 1e9));
}

}  // namespace blockscope
