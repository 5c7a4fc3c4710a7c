#include "engine/model/spec.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/text.h"

namespace blockscope {

Index Spec::rotary_width() const {
    if (positions == Positions::Learned) return 0;
    // The margin keeps a fraction such as 2/6 from rounding to just under its whole number of columns.
    return static_cast<Index>(static_cast<double>(head_width) * rotary_fraction + 1e-6) / 2 * 2;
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

void validate(const Spec& spec) {
    const auto at_least = [](Index min, std::string_view key, Index value) {
        if (value < min) throw InputError(fmt::format("{} is {}, but must be at least {}.", key, value, min));
    };
    at_least(1, "layers", spec.layers);
    at_least(1, "loops", spec.loops);
    at_least(1, "vocabulary", spec.vocabulary);
    at_least(1, "width", spec.width);
    at_least(1, "heads", spec.heads);
    at_least(1, "kv_heads", spec.kv_heads);
    at_least(1, "head_width", spec.head_width);
    at_least(1, "ffn_width", spec.ffn_width);
    at_least(1, "max_positions", spec.max_positions);
    at_least(0, "prelude_layers", spec.prelude_layers);
    at_least(0, "coda_layers", spec.coda_layers);
    at_least(0, "window", spec.window);

    if (spec.heads % spec.kv_heads != 0) {
        std::vector<Fix> fixes;
        for (const Index count : nearest_divisors(spec.heads, spec.kv_heads)) {
            fixes.push_back({"kv_heads", std::to_string(count)});
        }
        throw InputError(fmt::format("{} cannot share {} evenly: heads must be a multiple of kv_heads.",
                                     counted(spec.heads, "head"), counted(spec.kv_heads, "KV head")),
                         fixes);
    }
    if (!std::isfinite(spec.norm_epsilon) || spec.norm_epsilon < 0) {
        throw InputError(fmt::format("norm_epsilon is {}, but must be 0 or more.", spec.norm_epsilon));
    }
    if (!std::isfinite(spec.rotary_base) || spec.rotary_base <= 0) {
        throw InputError(fmt::format("rotary_base is {}, but must be more than 0.", spec.rotary_base));
    }
    if (std::isnan(spec.rotary_fraction) || spec.rotary_fraction < 0 || spec.rotary_fraction > 1) {
        throw InputError(fmt::format("rotary_fraction is {}, but must be from 0 to 1.", spec.rotary_fraction));
    }
}

std::string layer_name(Stage stage, Index layer) {
    if (stage == Stage::Prelude) return fmt::format("prelude.layer{}", layer + 1);
    if (stage == Stage::Coda) return fmt::format("coda.layer{}", layer + 1);
    return fmt::format("layer{}", layer + 1);
}

}  // namespace blockscope
