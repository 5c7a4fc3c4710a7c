#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/spec.h"

namespace blockscope {

enum class QkvRole { Query, Key, Value };
constexpr std::array<std::string_view, 3> names(QkvRole /*tag*/) {
    return {"q", "k", "v"};
}

/// One head's columns in a fused matrix.
struct FusedRun {
    QkvRole role = QkvRole::Query;
    /// From 0. A KV head for keys and values.
    Index head = 0;
    Range columns;

    bool operator==(const FusedRun&) const = default;
};

struct FusedOrder {
    /// Such as "per head: q k v".
    std::string_view description;
    /// From column 0 on, without gaps.
    std::vector<FusedRun> runs;
};

/// How the checkpoints of a family (`Model::family`) pack Q, K and V into one matrix; the loader unpacks by it.
/// Nothing if the family stores three matrices, or if its order cannot hold this spec's heads.
std::optional<FusedOrder> fused_order(std::string_view family, const Spec& spec);

}  // namespace blockscope
