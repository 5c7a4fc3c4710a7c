#include "app/session/pytorch/module_layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/settings/model_settings.h"
#include "engine/base/error.h"
#include "engine/model/layers.h"

namespace blockscope {

ModuleLayout module_layout(const Spec& spec, const Plan& plan) {
    const std::vector<LayerGroup> groups = layer_groups(spec);
    const auto in_every_layer = [&](const auto& is_so) {
        const Index kinds = std::ranges::count_if(groups, is_so, &LayerGroup::spec);
        if (kinds == 0 || kinds == std::ssize(groups)) return kinds > 0;
        throw InputError(fmt::format("projection={} cannot be exported for this model: it joins attention's matrices "
                                     "with the FFN's in some layers and not in others.",
                                     name_of(plan.projection)),
                         {setting::projection.reset()});
    };
    const bool fused = plan.projection != Projection::Separate;

    ModuleLayout layout;
    layout.shared_in = fused && in_every_layer([](const Spec& layer) {
                           return layer.shares_norm() && !layer.has_latent() && !layer.has_experts();
                       });
    layout.shared_out = plan.projection == Projection::FullyFused && in_every_layer([](const Spec& layer) {
                            return layer.block != Block::Serial && !layer.sandwich_norms && !layer.has_experts();
                        });
    const bool has_dense = std::ranges::any_of(groups, [](const LayerGroup& kind) { return !kind.spec.has_experts(); });
    layout.fused_qkv = fused && !layout.shared_in && !spec.has_latent();
    layout.fused_gate_up = fused && !layout.shared_in && spec.gated() && has_dense;
    layout.head_loop = plan.head_mode == HeadMode::Loop;
    layout.own_q = layout.head_loop && !fused && !spec.has_latent() && spec.qk_norm == QueryKeyNorm::None;
    layout.own_kv = layout.own_q && spec.heads_per_kv() == 1;
    return layout;
}

}  // namespace blockscope
