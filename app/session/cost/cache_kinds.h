#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/base/enum_names.h"
#include "engine/model/spec.h"

namespace blockscope {

enum class CacheKind { Full, Grouped, Windowed, Latent };
constexpr std::array<std::string_view, 4> names(CacheKind /*tag*/) {
    return {"full", "grouped", "windowed", "latent"};
}

/// Of a model that has several, the last of them in that order.
CacheKind cache_kind_of(const Spec& spec);

/// The model with this way to shrink its cache and no other: at its own size if it has one, and else at a modest one.
Spec with_cache_kind(Spec spec, CacheKind kind);

/// What one token keeps in one layer.
Index cached_per_token(const Spec& spec);

}  // namespace blockscope
