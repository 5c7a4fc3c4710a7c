#include "engine/graph/inference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/kernels/kernels.h"

namespace blockscope {

std::vector<float> sampling_chances(std::span<const float> logits, const Sampling& sampling) {
    const auto best = std::max_element(logits.begin(), logits.end());
    std::vector<float> chances(logits.size());
    if (sampling.temperature <= 0) {
        chances[best - logits.begin()] = 1;
        return chances;
    }
    for (std::size_t i = 0; i < logits.size(); ++i)
        chances[i] = static_cast<float>((logits[i] - *best) / sampling.temperature);
    kernels::softmax(chances, chances);
    return chances;
}

Index choose_token(std::span<const float> logits, const Sampling& sampling, Index position) {
    if (sampling.temperature <= 0) {
        // The value first and then its place: std::max_element reloads the best so far for every logit.
        float best = logits.front();
        for (const float logit : logits) best = std::max(best, logit);
        return std::isnan(best) ? 0 : std::find(logits.begin(), logits.end(), best) - logits.begin();
    }
    const std::vector<float> chances = sampling_chances(logits, sampling);
    double draw = Random(sampling.seed, "sampling").branch(position).uniform();
    for (Index id = 0; id < std::ssize(chances); ++id) {
        draw -= chances[id];
        if (draw < 0) return id;
    }
    // Rounding can leave the chances a hair short of 1.
    return std::max_element(chances.begin(), chances.end()) - chances.begin();
}

Inference::Inference(const Spec& spec, const Plan& plan, Weights weights, std::vector<Edit> edits)
    : builder_(spec, plan), trace_(std::move(weights), std::move(edits)) {}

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
