#include "engine/graph/inference.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace blockscope {

Inference::Inference(const Spec& spec, const Plan& plan, Weights weights, std::vector<Intervention> interventions)
    : builder_(spec, plan), trace_(std::move(weights), std::move(interventions)) {}

void Inference::feed(std::span<const Index> ids, const std::stop_token& stop) {
    if (ids.empty()) throw InputError("The prompt is empty: give at least one token.");
    const Index total = std::ssize(ids_) + std::ssize(ids);
    if (spec().positions == Positions::Learned && total > spec().max_positions) {
        throw InputError(fmt::format("This model has learned positions for {}, and this would be {}.",
                                     counted(spec().max_positions, "token"), total));
    }
    for (const Index id : ids) {
        if (id < 0 || id >= spec().vocabulary) {
            throw InputError(fmt::format("Token id {} is not in the vocabulary, whose ids run from 0 to {}.", id,
                                         spec().vocabulary - 1));
        }
    }
    const Index first = plan().use_cache ? std::ssize(ids_) : 0;
    ids_.insert(ids_.end(), ids.begin(), ids.end());
    builder_.add_call({first, total - first});
    trace_.run_next(graph(), std::span(ids_).subspan(first), stop);
}

std::span<const float> Inference::logits(Index call) const {
    const TensorView& all = trace_[graph().calls[call].logits];
    return all.row(all.shape.rows.size - 1);
}

}  // namespace blockscope
