#include "engine/formats/weight_places.h"

#include <fmt/format.h>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// "layer3.ffn.expert2.up.weight" is layer 2, module "ffn.expert.up" and expert 1, each counted from 0.
struct SlotName {
    Index layer = -1;
    std::string module;
    Index expert = 0;

    explicit SlotName(const WeightSlot& slot)
        : module(slot.kind == WeightKind::Embedding ? slot.name : slot.name.substr(0, slot.name.rfind('.'))) {
        if (module.starts_with("layer")) {
            layer = take_number("layer");
            module.erase(0, module.find('.') + 1);
        }
        if (module.starts_with("ffn.expert")) expert = take_number("ffn.expert");
    }

private:
    Index take_number(std::string_view word) {
        const std::size_t digits = module.find('.', word.size()) - word.size();
        const Index number = parse_integer(module.substr(word.size(), digits)).value();
        module.erase(word.size(), digits);
        return number - 1;
    }
};

/// A stored matrix, with its width and the columns of it that are one of ours.
struct HeldIn {
    std::string_view module;
    Index width = 0;
    std::vector<Range> columns;
};

/// Of `groups` groups that each hold two runs of columns, every first run or every second.
HeldIn one_of_two(std::string_view module, Index groups, Index first, Index second, bool is_first) {
    HeldIn held{module, groups * (first + second)};
    for (Index start = 0; start < held.width; start += first + second)
        held.columns.push_back(is_first ? Range{start, first} : Range{start + first, second});
    return held;
}

HeldIn holder_of(std::string_view module, Index width, const Spec& spec, const TensorNames& names,
                 const std::optional<FusedOrder>& order) {
    if (const auto role = from_name<QkvRole>(module.substr(module.rfind('.') + 1)); role && order) {
        HeldIn held{"attn.qkv", order->runs.back().columns.end()};
        for (const FusedRun& run : order->runs) {
            if (run.role == *role) held.columns.push_back(run.columns);
        }
        return held;
    }
    if ((module == "ffn.gate" || module == "ffn.up") && names.modules.contains("ffn.gate_up"))
        return one_of_two("ffn.gate_up", 1, width, width, module == "ffn.gate");
    const Index key_width = spec.latent_key_width();
    if (module == "attn.q_content" || module == "attn.q_position")
        return one_of_two("attn.q", spec.heads, key_width, spec.latent.rotary_width, module == "attn.q_content");
    if (module == "attn.kv_latent" || module == "attn.k_position")
        return one_of_two("attn.kv_down", 1, spec.latent.rank, spec.latent.rotary_width, module == "attn.kv_latent");
    if (module == "attn.k_up" || module == "attn.v_up")
        return one_of_two("attn.kv", spec.heads, key_width, spec.head_width, module == "attn.k_up");
    return {module, width, {{0, width}}};
}

}  // namespace

WeightPlace place_of_weight(const WeightSlot& slot, const Spec& spec, const TensorNames& names,
                            const std::optional<FusedOrder>& order) {
    const SlotName ours(slot);
    const HeldIn held = holder_of(ours.module, slot.shape.columns.size, spec, names, order);
    const std::string_view theirs = held.module == "head" ? "lm_head" : names.modules.at(held.module);
    const auto name = [&](Index number) {
        return (ours.layer < 0 ? "" : fmt::format("{}{}.", names.layers, ours.layer)) +
               fmt::format(fmt::runtime(theirs), number) +
               (!slot.is_parameter              ? ""
                : slot.kind == WeightKind::Bias ? ".bias"
                                                : ".weight");
    };
    const Dim& rows = slot.shape.rows;
    const bool tensor_per_head = rows.axis == Axis::Head && name(0) != name(1);

    WeightPlace place{.tensors = {name(ours.expert)}, .columns = held.columns};
    for (Index head = 1; tensor_per_head && head < rows.size; ++head) place.tensors.push_back(name(head));
    place.transposed = slot.kind == WeightKind::Matrix && !(names.inputs_first && ours.layer >= 0);
    place.shape = rows.axis == Axis::None || tensor_per_head ? std::vector{held.width}
                  : place.transposed                         ? std::vector{held.width, rows.size}
                                                             : std::vector{rows.size, held.width};
    if (slot.kind == WeightKind::Gain && names.gains_less_one) place.offset = 1;
    return place;
}

}  // namespace blockscope
