#pragma once

#include <array>
#include <string_view>

namespace blockscope {

enum class UpdateRule { Descent, AdamW };
constexpr std::array<std::string_view, 2> names(UpdateRule /*tag*/) {
    return {"descent", "adamw"};
}

/// One step against the gradient. AdamW's is its first, when it remembers no earlier gradient.
struct Descent {
    UpdateRule rule = UpdateRule::Descent;
    double rate = 0.001;

    bool operator==(const Descent&) const = default;
};

}  // namespace blockscope
