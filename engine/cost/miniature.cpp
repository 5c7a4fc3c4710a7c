#include "engine/cost/miniature.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace blockscope {
namespace {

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
    return spec;
}

}  // namespace

std::optional<Miniature> miniature(const CatalogueEntry& entry) {
    if (entry.extras.any()) return std::nullopt;
    const Spec& real = entry.spec;
    const Spec small = shrunk(real);

    std::vector<std::string> sizes;
    const auto compare = [&](std::string_view what, Index Spec::*size) {
        if (small.*size == real.*size) return;
        sizes.push_back(fmt::format("{} {} → {}", what, grouped(real.*size), grouped(small.*size)));
    };
    compare("layers", &Spec::layers);
    compare("width", &Spec::width);
    compare("heads", &Spec::heads);
    compare("KV heads", &Spec::kv_heads);
    compare("head width", &Spec::head_width);
    compare("FFN width", &Spec::ffn_width);
    compare("window", &Spec::window);
    if (real.positions == Positions::Learned) compare("positions", &Spec::max_positions);

    std::vector<std::string> leaves_out{
        "The trained weights: these are random, so the answers mean nothing.",
        fmt::format("The tokenizer: {} plain ids stand in for {} tokens.", small.vocabulary, grouped(real.vocabulary)),
        fmt::format("The size: {}.", joined(sizes, "; "))};
    leaves_out.insert(leaves_out.end(), entry.omits.begin(), entry.omits.end());
    return Miniature{small, std::move(leaves_out)};
}

}  // namespace blockscope
