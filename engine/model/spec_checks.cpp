#include <fmt/format.h>

#include <cmath>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/model/spec.h"

namespace blockscope {
namespace {

void require_at_least(Index min, std::string_view key, Index value) {
    if (value < min) throw InputError(fmt::format("{} is {}, but must be at least {}.", key, value, min));
}

void require_not_negative(std::string_view key, double value) {
    if (!std::isfinite(value) || value < 0)
        throw InputError(fmt::format("{} is {}, but must be 0 or more.", key, value));
}

void validate_sizes(const Spec& spec) {
    require_at_least(1, "layers", spec.layers);
    require_at_least(1, "loops", spec.loops);
    require_at_least(1, "vocabulary", spec.vocabulary);
    require_at_least(1, "width", spec.width);
    require_at_least(1, "heads", spec.heads);
    require_at_least(1, "kv_heads", spec.kv_heads);
    require_at_least(1, "head_width", spec.head_width);
    require_at_least(1, "ffn_width", spec.ffn_width);
    require_at_least(1, "max_positions", spec.max_positions);
    require_at_least(0, "prelude_layers", spec.prelude_layers);
    require_at_least(0, "coda_layers", spec.coda_layers);
    require_at_least(0, "window", spec.window);
    if (spec.heads % spec.kv_heads == 0) return;
    std::vector<Fix> fixes;
    for (const Index count : nearest_divisors(spec.heads, spec.kv_heads))
        fixes.push_back({"kv_heads", std::to_string(count)});
    throw InputError(fmt::format("{} cannot share {} evenly: heads must be a multiple of kv_heads.",
                                 counted(spec.heads, "head"), counted(spec.kv_heads, "KV head")),
                     fixes);
}

void validate_rotary(double base, double fraction, const RotaryScaling& scaling) {
    validate(scaling, base);
    if (std::isnan(fraction) || fraction < 0 || fraction > 1)
        throw InputError(fmt::format("rotary_fraction is {}, but must be from 0 to 1.", fraction));
}

void validate_latent(const Spec& spec) {
    const Latent& latent = spec.latent;
    require_at_least(0, "latent_rank", latent.rank);
    if (!spec.has_latent()) return;
    require_at_least(0, "latent_query_rank", latent.query_rank);
    require_at_least(0, "The width of a latent key", latent.key_width);
    require_not_negative("The latent's norm_epsilon", latent.norm_epsilon);
    if (latent.rotary_width < 2 || latent.rotary_width % 2 != 0) {
        throw InputError(
            fmt::format("latent_rotary_width is {}, but rotary positions turn pairs of columns.", latent.rotary_width),
            {{"latent_rotary_width", std::to_string(std::max<Index>(2, latent.rotary_width - 1))}});
    }
    if (spec.qk_norm != QueryKeyNorm::None) {
        throw InputError("Latent attention never makes a head's keys, so it cannot normalise them.",
                         {{"qk_norm", "none"}, {"latent_rank", "0"}});
    }
}

void validate_experts(const Experts& experts) {
    require_at_least(0, "experts", experts.count);
    if (experts.count == 0) return;
    if (experts.count > limits::experts) {
        throw InputError(fmt::format("{} is over the limit of {} in a layer.", counted(experts.count, "expert"),
                                     grouped(limits::experts)));
    }
    require_at_least(1, "chosen_experts", experts.chosen);
    require_at_least(0, "shared_experts", experts.shared);
    require_at_least(0, "expert_width", experts.width);
    require_at_least(1, "The number of groups of experts", experts.groups);
    require_at_least(1, "The number of chosen groups of experts", experts.chosen_groups);
    require_not_negative("The experts' scale", experts.scale);
    if (experts.count % experts.groups != 0 || experts.chosen_groups > experts.groups) {
        throw InputError(fmt::format("{} cannot stand in {} of one size, of which a token chooses {}.",
                                     counted(experts.count, "expert"), counted(experts.groups, "group"),
                                     experts.chosen_groups));
    }
    if (const Index open = experts.count / experts.groups * experts.chosen_groups; experts.chosen > open) {
        throw InputError(fmt::format("A token cannot choose {} out of {}.", counted(experts.chosen, "expert"), open),
                         {{"chosen_experts", std::to_string(open)}});
    }
}

void validate_rewiring(const Spec& spec) {
    const Rewiring& rewiring = spec.rewiring;
    using Named = std::pair<std::string, const LayerSet&>;
    const Named parallel{"parallel_layers", rewiring.parallel};
    const Named serial{"serial_layers", rewiring.serial};
    const Named twice{"twice_layers", rewiring.twice};
    const Named skipped{"skipped_layers", rewiring.skipped};
    for (const auto& [key, set] : {parallel, serial, twice, skipped}) {
        if (set.empty() || set.ranges().back().end() <= spec.distinct_layers()) continue;
        throw InputError(fmt::format("{} has layer {}, but the model has {}.", key, set.ranges().back().end(),
                                     counted(spec.distinct_layers(), "layer")),
                         {{key, ""}});
    }
    for (const auto& [one, other] : {std::pair(parallel, serial), std::pair(twice, skipped)}) {
        for (const Range& range : one.second.ranges()) {
            if (other.second.count(range) == 0) continue;
            throw InputError(fmt::format("{} and {} have a layer in common.", one.first, other.first),
                             {{one.first, ""}, {other.first, ""}});
        }
    }
    const Range looped = spec.layers_of(Stage::Loop);
    for (const Index edge : {looped.first, looped.end()}) {
        if (const Range range = rewiring.twice.range_of(edge); range.size == 0 || range.first == edge) continue;
        throw InputError(fmt::format("twice_layers has layers {} and {} in one range, but only one of them is in the "
                                     "looped stack.",
                                     edge, edge + 1),
                         {{twice.first, ""}});
    }
}

}  // namespace

void validate(const Spec& spec) {
    validate_sizes(spec);
    require_not_negative("norm_epsilon", spec.norm_epsilon);
    require_not_negative("score_scale", spec.score_scale);
    require_not_negative("score_cap", spec.score_cap);
    require_not_negative("logit_cap", spec.logit_cap);
    require_not_negative("embedding_scale", spec.embedding_scale);
    require_not_negative("logit_scale", spec.logit_scale);
    validate_rotary(spec.rotary_base, spec.rotary_fraction, spec.rotary_scaling);
    if (const auto& full = spec.full_rotary) validate_rotary(full->base, full->fraction, full->scaling);
    validate_latent(spec);
    validate_experts(spec.experts);
    if (spec.rewiring.any()) validate_rewiring(spec);
}

}  // namespace blockscope
