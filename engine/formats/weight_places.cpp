#include "engine/formats/weight_places.h"

#include <fmt/format.h>

#include "engine/base/text.h"

namespace blockscope {

WeightPlace place_of_weight(const WeightSlot& slot, const Spec& /*spec*/, const TensorNames& names,
                            const std::optional<FusedOrder>& order) {
    // "layer3.attn.q.weight" is layer "layer3", module "attn.q" and part "weight".
    std::string_view module = slot.name;
    std::string stem;
    if (constexpr std::string_view word = "layer"; module.starts_with(word)) {
        const std::size_t dot = module.find('.');
        stem = fmt::format("{}{}.", names.layers,
                           parse_integer(module.substr(word.size(), dot - word.size())).value() - 1);
        module.remove_prefix(dot + 1);
    }
    if (slot.kind != WeightKind::Embedding) module = module.substr(0, module.rfind('.'));
    WeightPlace place;
    Index width = slot.shape.columns.size;
    if (const auto role = from_name<QkvRole>(module.substr(module.rfind('.') + 1)); role && order) {
        module = "attn.qkv";
        width = order->runs.back().columns.end();
        for (const FusedRun& run : order->runs) {
            if (run.role == *role) place.columns.push_back(run.columns);
        }
    } else {
        place.columns = {{0, width}};
    }
    place.tensors = {fmt::format("{}{}.{}", stem, module == "head" ? "lm_head" : names.modules.at(module),
                                 slot.kind == WeightKind::Bias ? "bias" : "weight")};
    const Index rows = slot.shape.rows.size;
    place.transposed = slot.kind == WeightKind::Matrix && !(names.inputs_first && !stem.empty());
    place.shape = slot.shape.rows.axis == Axis::None ? std::vector{width}
                  : place.transposed                 ? std::vector{width, rows}
                                                     : std::vector{rows, width};
    return place;
}

}  // namespace blockscope
