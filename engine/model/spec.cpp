#include "engine/model/spec.h"

#include <fmt/core.h>

#include <algorithm>

namespace blockscope {

Index Spec::rotary_width() const {
    if (positions == Positions::Learned) return 0;
    if (has_latent()) return rotary_fraction > 0 ? latent.rotary_width : 0;
    // The margin keeps a fraction such as 2/6 from rounding to just under its whole number of columns.
    return static_cast<Index>(static_cast<double>(head_width) * rotary_fraction + 1e-6) / 2 * 2;
}

Range Spec::layers_of(Stage stage) const {
    if (stage == Stage::Prelude) return {0, prelude_layers};
    return stage == Stage::Coda ? Range{checked_sum(prelude_layers, layers), coda_layers}
                                : Range{prelude_layers, layers};
}

Index Spec::runs_of(Range some_layers) const {
    return checked_sum(some_layers.size - rewiring.skipped.count(some_layers), rewiring.twice.count(some_layers));
}

Index Spec::executed_layers() const {
    return checked_sum(runs_of({0, distinct_layers()}), checked_product(runs_of(layers_of(Stage::Loop)), loops - 1));
}

std::vector<Index> nearest_divisors(Index total, Index near) {
    Index below = 0;
    Index above = 0;
    constexpr Index search_limit = 1 << 20;
    for (Index small = 1; small <= search_limit && small * small <= total; ++small) {
        if (total % small != 0) continue;
        for (const Index divisor : {small, total / small}) {
            if (divisor < near) below = std::max(below, divisor);
            if (divisor > near && (above == 0 || divisor < above)) above = divisor;
        }
    }
    std::vector<Index> divisors{below, above};
    std::erase(divisors, 0);
    return divisors;
}

std::string layer_name(Stage stage, Index layer) {
    if (stage == Stage::Prelude) return fmt::format("prelude.layer{}", layer + 1);
    if (stage == Stage::Coda) return fmt::format("coda.layer{}", layer + 1);
    return fmt::format("layer{}", layer + 1);
}

}  // namespace blockscope
