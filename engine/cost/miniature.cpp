#include "engine/cost/miniature.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// One layer of each kind stays: the first is dense, and the second has no window.
void shrink_layer_kinds(Spec& spec) {
    if (!std::exchange(spec.dense_layers, {}).empty()) spec.dense_layers.add({0, 1});
    if (!std::exchange(spec.full_layers, {}).empty()) spec.full_layers.add({1, 1});
    if (spec.has_latent())
        spec.latent = {.rank = 8, .query_rank = std::min<Index>(spec.latent.query_rank, 16), .rotary_width = 4};
    if (!spec.has_experts()) return;
    Experts& experts = spec.experts;
    experts.count = 8;
    experts.chosen = 2;
    experts.width = 16;
    experts.groups = std::min<Index>(experts.groups, 4);
    experts.chosen_groups = std::min<Index>(experts.chosen_groups, 2);
}

Spec shrunk(const Spec& real) {
    Spec spec = real;
    spec.layers = std::min<Index>(real.layers, 2);
    spec.vocabulary = 32;
    spec.max_positions = 64;
    spec.width = 32;
    spec.heads = 4;
    spec.head_width = 8;
    // Multi-head, multi-query and grouped attention each stay what they are.
    spec.kv_heads = real.kv_heads == real.heads ? spec.heads : std::min<Index>(real.kv_heads, 2);
    // The real proportion, to the nearest multiple of 8 so that devices can share it.
    const double ratio = static_cast<double>(real.ffn_width) / static_cast<double>(real.width);
    spec.ffn_width = 8 * std::max<Index>(1, std::llround(ratio * static_cast<double>(spec.width) / 8));
    spec.window = std::min<Index>(real.window, 4);
    spec.loops = std::min<Index>(real.loops, 4);
    // These two follow from the widths.
    spec.score_scale = 0;
    if (real.embedding_scale != 1) spec.embedding_scale = std::sqrt(static_cast<double>(spec.width));
    shrink_layer_kinds(spec);
    return spec;
}

}  // namespace

Miniature miniature(const CatalogueEntry& entry) {
    const Spec& real = entry.spec;
    const Spec small = shrunk(real);

    std::vector<std::string> sizes;
    const auto compare = [&](std::string_view what, Index Spec::*size) {
        if (small.*size == real.*size) return;
        sizes.push_back(fmt::format("{} {} → {}", what, grouped(real.*size), grouped(small.*size)));
    };
    compare("layers", &Spec::layers);
    compare("loops", &Spec::loops);
    compare("width", &Spec::width);
    compare("heads", &Spec::heads);
    compare("KV heads", &Spec::kv_heads);
    compare("head width", &Spec::head_width);
    compare("FFN width", &Spec::ffn_width);
    compare("window", &Spec::window);
    if (real.positions == Positions::Learned) compare("positions", &Spec::max_positions);
    if (real.has_latent()) sizes.push_back(fmt::format("latent {} → {}", real.latent.rank, small.latent.rank));
    if (real.has_experts()) {
        sizes.push_back(fmt::format("{} of {} experts → {} of {}", real.experts.chosen, real.experts.count,
                                    small.experts.chosen, small.experts.count));
    }

    std::vector<std::string> leaves_out{
        "The trained weights: these are random, so the answers mean nothing.",
        fmt::format("The tokenizer: {} plain ids stand in for {} tokens.", small.vocabulary, grouped(real.vocabulary)),
        fmt::format("The size: {}.", joined(sizes, "; "))};
    leaves_out.insert(leaves_out.end(), entry.omits.begin(), entry.omits.end());
    return {small, std::move(leaves_out)};
}

}  // namespace blockscope
