#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/base/random.h"
#include "engine/graph/inference.h"

namespace blockscope::testing {

template <class Enum>
Enum any_of(Random& random) {
    return static_cast<Enum>(random.below(std::ssize(names(Enum{}))));
}

inline bool coin(Random& random) {
    return random.below(2) == 1;
}

/// A small model in which every option of the spec is drawn at random.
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

/// Any valid arrangement of the work, with the cache on and ported correctly.
inline Plan random_plan(Random& random, const Spec& spec) {
    Plan plan;
    plan.head_mode = any_of<HeadMode>(random);
    plan.projection = any_of<Projection>(random);
    plan.cache = any_of<CachePolicy>(random);
    plan.gather = any_of<Gather>(random);
    plan.devices = std::min(Index{1} << random.below(3), spec.heads);
    return plan;
}

/// A prompt of four tokens and then `decoded` more, the same for every model.
inline Inference run_text(const Spec& spec, const Plan& plan, Index decoded = 2, std::vector<Intervention> edits = {}) {
    Inference run(spec, plan, fit_weights(spec, {}, 1).finish().weights, std::move(edits));
    run.feed(std::vector<Index>{3, 1, 6, 2}).finish();
    for (Index i = 0; i < decoded; ++i) run.feed(std::vector<Index>{(5 + 3 * i) % 7}).finish();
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
