#include "engine/model/fused_order.h"

namespace blockscope {
namespace {

/// Every real order is some number of equal groups, each with its share of the heads in one order of roles.
std::optional<FusedOrder> grouped_order(std::string_view description, const Spec& spec, Index groups,
                                        const std::array<QkvRole, 3>& roles) {
    if (spec.heads % groups != 0 || spec.kv_heads % groups != 0) return std::nullopt;
    FusedOrder order{description, {}};
    for (Index group = 0; group < groups; ++group) {
        for (const QkvRole role : roles) {
            const Index share = (role == QkvRole::Query ? spec.heads : spec.kv_heads) / groups;
            for (Index head = group * share; head < (group + 1) * share; ++head) {
                order.runs.push_back({role, head, {std::ssize(order.runs) * spec.head_width, spec.head_width}});
            }
        }
    }
    return order;
}

}  // namespace

std::optional<FusedOrder> fused_order(std::string_view family, const Spec& spec) {
    using enum QkvRole;
    if (family == "gpt2" || family == "phi3") return grouped_order("all q, all k, all v", spec, 1, {Query, Key, Value});
    if (family == "codegen") return grouped_order("four shards, each q v k", spec, 4, {Query, Value, Key});
    if (family == "gpt_neox" || family == "falcon") {
        return grouped_order(spec.kv_heads == spec.heads ? "per head: q k v" : "per KV group: its q heads, k, v", spec,
                             spec.kv_heads, {Query, Key, Value});
    }
    return std::nullopt;
}

}  // namespace blockscope
