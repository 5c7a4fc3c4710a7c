#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/base/random.h"
#include "engine/graph/inference.h"
#include "engine/graph/mistake.h"

namespace blockscope::testing {

template <class Enum>
Enum any_of(Random& random) {
    return static_cast<Enum>(random.below(std::ssize(names(Enum{}))));
}

inline bool coin(Random& random) {
    return random.below(2) == 1;
}

/// A small model whose layers are alike, with the basic options drawn at random.
inline Spec random_spec(Random& random) {
    Spec spec;
    spec.block = any_of<Block>(random);
    spec.layers = 1 + random.below(2);
    spec.loops = 1 + random.below(3);
    spec.prelude_layers = random.below(4) / 3;
    spec.coda_layers = random.below(4) / 3;
    spec.norm_between_passes = coin(random);
    spec.sandwich_norms = random.below(4) == 0;
    spec.exit_gate = random.below(4) == 0;
    spec.vocabulary = 7 + random.below(5);
    spec.width = 5 + random.below(8);
    spec.kv_heads = 1 + random.below(2);
    spec.heads = spec.kv_heads << random.below(3);
    spec.head_width = 2 + random.below(4);
    spec.ffn_width = 8 * (1 + random.below(2));
    spec.norm = any_of<NormKind>(random);
    spec.activation = any_of<Activation>(random);
    spec.biases = {coin(random), coin(random), coin(random), coin(random), coin(random)};
    spec.tied_head = coin(random);
    spec.positions = any_of<Positions>(random);
    spec.max_positions = 16;
    spec.rotary_fraction = coin(random) ? 1 : 0.5;
    spec.window = random.below(4) == 0 ? 3 : 0;
    return spec;
}

/// The same with the parts of newer families, layers that differ and rewiring.
inline Spec random_varied_spec(Random& random) {
    Spec spec = random_spec(random);
    const auto sometimes = [&] { return random.below(3) == 0; };
    spec.layers = 1 + random.below(3);
    spec.biases.query_key = sometimes();
    spec.rotary_scaling = {any_of<RotaryScaling::Kind>(random), 2, 8, 0.1, 1, coin(random), coin(random) ? 1 : 1.2};
    spec.pre_norms = !spec.sandwich_norms || coin(random);
    spec.qk_norm = any_of<QueryKeyNorm>(random);
    spec.score_scale = sometimes() ? 0.3 : 0;
    spec.score_cap = sometimes() ? 1.5 : 0;
    spec.logit_cap = sometimes() ? 2 : 0;
    spec.logit_scale = sometimes() ? 0.5 : 1;
    spec.embedding_scale = sometimes() ? 1.5 : 1;
    spec.attention_sinks = sometimes();
    spec.adapter = sometimes();
    if (sometimes()) {
        spec.latent = {3 + random.below(3), 4 * random.below(2), 2, 3 * random.below(2)};
        spec.qk_norm = QueryKeyNorm::None;
    }
    if (sometimes()) {
        spec.experts = {6,
                        1 + random.below(3),
                        random.below(3),
                        4 * random.below(2),
                        coin(random),
                        coin(random),
                        coin(random) ? 1 : 2.5,
                        2,
                        1 + random.below(2)};
    }
    const auto any_layer = [&] { return Range{random.below(spec.distinct_layers()), 1}; };
    if (coin(random)) spec.window = 3;
    if (coin(random)) spec.full_layers.add(any_layer());
    if (coin(random)) spec.full_rotary = {.base = 50, .fraction = coin(random) ? 1.0 : 0.0};
    if (coin(random)) spec.dense_layers.add(any_layer());
    if (coin(random)) (coin(random) ? spec.rewiring.parallel : spec.rewiring.serial).add(any_layer());
    if (sometimes()) spec.rewiring.twice.add(coin(random) ? any_layer() : spec.layers_of(Stage::Loop));
    if (const Range layer = any_layer(); coin(random) && spec.layers > 1) {
        spec.rewiring.twice.remove(layer);
        spec.rewiring.skipped.add(layer);
    }
    return spec;
}

/// Any valid arrangement of the work, with the cache on and ported correctly.
inline Plan random_plan(Random& random, const Spec& spec) {
    Plan plan;
    plan.head_mode = any_of<HeadMode>(random);
    plan.projection = any_of<Projection>(random);
    plan.cache = any_of<CachePolicy>(random);
    plan.gather = any_of<Gather>(random);
    plan.devices = std::min(Index{1} << random.below(3), spec.heads);
    if (spec.has_latent() || spec.has_experts() || spec.qk_norm == QueryKeyNorm::AllHeads) plan.devices = 1;
    return plan;
}

/// With any mistake in any form, or with none if the one that was drawn cannot be made.
inline Plan with_random_mistake(Random& random, const Spec& spec, Plan plan) {
    plan.mistake = any_of<Mistake>(random);
    const std::vector<std::string> variants = mistake_variants(spec, plan.mistake);
    if (!variants.empty()) plan.mistake_variant = variants[random.below(std::ssize(variants))];
    return settle_mistake(spec, plan);
}

/// A prompt of four tokens and then `decoded` more, the same for every model.
inline Inference run_text(const Spec& spec, const Plan& plan, Index decoded = 2, std::vector<Intervention> edits = {}) {
    Inference run(spec, plan, fit_weights(spec, {}, 1).finish().weights, std::move(edits));
    run.feed(std::vector<Index>{3, 1, 6, 2}).finish();
    for (Index i = 0; i < decoded; ++i) run.feed(std::vector<Index>{(5 + 3 * i) % 7}).finish();
    return run;
}

/// The same prompt with one token repeated, and its backward pass.
inline Inference run_backward(const Spec& spec, const Plan& plan = {}, Descent descent = {}) {
    Inference run(spec, plan, fit_weights(spec, {}, 1).finish().weights, {}, descent);
    run.feed(std::vector<Index>{3, 1, 6, 1, 2}).finish();
    return run;
}

inline std::span<const float> values_of(const Inference& run, std::string_view name, Index call = 0) {
    return run.trace()[run.graph().find(call, name).value()].values();
}

/// Infinite if the sizes differ or a value is not a number.
inline double largest_gap(std::span<const float> a, std::span<const float> b) {
    double gap = a.size() == b.size() ? 0 : INFINITY;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (a[i] != b[i]) gap = std::isnan(a[i] - b[i]) ? INFINITY : std::max<double>(gap, std::abs(a[i] - b[i]));
    }
    return gap;
}

}  // namespace blockscope::testing
