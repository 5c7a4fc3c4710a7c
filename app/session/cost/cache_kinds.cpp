#include "app/session/cost/cache_kinds.h"

#include <algorithm>

namespace blockscope {

CacheKind cache_kind_of(const Spec& spec) {
    if (spec.has_latent()) return CacheKind::Latent;
    if (spec.window > 0) return CacheKind::Windowed;
    return spec.kv_heads < spec.heads ? CacheKind::Grouped : CacheKind::Full;
}

Spec with_cache_kind(Spec spec, CacheKind kind) {
    const Spec own = spec;
    spec.kv_heads = spec.heads;
    spec.window = spec.latent.rank = 0;
    if (kind == CacheKind::Grouped) {
        const Index fewer = spec.heads > 1 ? nearest_divisors(spec.heads, spec.heads).front() : 1;
        spec.kv_heads = own.kv_heads < own.heads ? own.kv_heads : fewer;
    }
    if (kind == CacheKind::Windowed) {
        spec.window = own.window > 0 ? own.window : 4;
        spec.full_layers = {};
    }
    if (kind == CacheKind::Latent) {
        spec.latent.rank = own.has_latent() ? own.latent.rank : std::max<Index>(2, spec.query_width() / 3);
        if (!own.has_latent()) spec.latent.rotary_width = std::max<Index>(2, spec.head_width / 4 * 2);
        spec.qk_norm = QueryKeyNorm::None;
    }
    return spec;
}

Index cached_per_token(const Spec& spec) {
    return spec.has_latent() ? spec.latent.cached_width() : 2 * spec.kv_width();
}

}  // namespace blockscope
