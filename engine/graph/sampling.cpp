#include "engine/graph/sampling.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "engine/base/random.h"
#include "engine/kernels/kernels.h"

namespace blockscope {
namespace {

void keep_top_k(std::vector<float>& scores, std::span<const float> logits, Index k) {
    if (k == 0 || k >= std::ssize(logits)) return;
    std::vector<float> sorted(logits.begin(), logits.end());
    std::ranges::nth_element(sorted, sorted.begin() + k - 1, std::greater{});
    for (std::size_t id = 0; id < scores.size(); ++id) {
        if (logits[id] < sorted[k - 1]) scores[id] = -INFINITY;
    }
}

/// Drops the least likely tokens while they add up to at most 1 − p. Of equal ones the lower id goes first, and the
/// sum is rounded to a float, both as in transformers.
void keep_top_p(std::vector<float>& scores, double p) {
    if (p >= 1) return;
    std::vector<float> chances(scores.size());
    kernels::softmax(scores, chances);
    std::vector<Index> ids(scores.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::ranges::stable_sort(ids, {}, [&](Index id) { return scores[id]; });
    ids.pop_back();
    double dropped = 0;
    for (const Index id : ids) {
        dropped += chances[id];
        if (static_cast<float>(dropped) > static_cast<float>(1 - p)) break;
        scores[id] = -INFINITY;
    }
}

}  // namespace

std::vector<float> sampling_chances(std::span<const float> logits, const Sampling& sampling) {
    std::vector<float> scores(logits.begin(), logits.end());
    if (!sampling.greedy()) {
        const float best = std::ranges::max(logits);
        for (float& score : scores) score = static_cast<float>((score - best) / sampling.temperature);
        // NaN has no place in an order.
        if (std::ranges::none_of(scores, [](float score) { return std::isnan(score); })) {
            keep_top_k(scores, logits, sampling.top_k);
            keep_top_p(scores, sampling.top_p);
        }
    }
    kernels::softmax(scores, scores);
    return scores;
}

std::vector<Index> likeliest_ids(std::span<const float> logits, std::span<const float> chances, Index count) {
    std::vector<Index> ids(logits.size());
    std::iota(ids.begin(), ids.end(), 0);
    const auto rank = [&](Index id) {
        return std::isnan(chances[id]) ? std::tuple(0.0F, 0.0F, id) : std::tuple(-chances[id], -logits[id], id);
    };
    std::partial_sort(ids.begin(), ids.begin() + count, ids.end(), [&](Index a, Index b) { return rank(a) < rank(b); });
    return {ids.begin(), ids.begin() + count};
}

Index choose_token(std::span<const float> logits, const Sampling& sampling, Index position) {
    if (sampling.greedy()) {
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

}  // namespace blockscope
