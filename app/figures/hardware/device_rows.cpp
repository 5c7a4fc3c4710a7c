#include "app/figures/hardware/device_rows.h"

#include "engine/cost/lanes.h"

namespace blockscope {
namespace {

/// One device's block is a single stretch. This cuts it where the work would be shared out, to keep the same picture.
std::vector<Stretch> drawn_stretches(const View& view) {
    std::vector<Stretch> stretches = block_lanes(view.graph(), view.block());
    if (view.run.plan().devices > 1) return stretches;
    std::vector<Stretch> cut;
    for (const NodeId id : stretches.front().lanes.front()) {
        const Node& node = view.graph()[id];
        const bool whole = node.role == Role::Norm || node.role == Role::Stream || node.part == Part::Mute;
        const Stretch::Kind kind = whole ? Stretch::Kind::Replicated : Stretch::Kind::Sharded;
        if (cut.empty() || cut.back().kind != kind) cut.push_back({kind, std::vector<std::vector<NodeId>>(1)});
        cut.back().lanes.front().push_back(id);
    }
    return cut;
}

void add_sharded_rows(std::vector<DeviceRow>& rows, const View& view, const Stretch& stretch) {
    using enum DeviceRow::Kind;
    const auto add = [&](DeviceRow row, const auto& wanted) {
        row.lanes = stretch.lanes;
        for (std::vector<NodeId>& lane : row.lanes)
            std::erase_if(lane, [&](NodeId id) { return !wanted(view.graph()[id]); });
        if (!row.lanes.front().empty()) rows.push_back(std::move(row));
    };
    const bool sharded = view.run.plan().devices > 1;
    add({Ops, "Fused matmul", "One matmul makes the device's share of Q, K, V and the FFN's input.", {}, true},
        [](const Node& node) { return node.part == Part::Fused && node.role == Role::Shared; });
    for (const Role role : {Role::Attention, Role::Ffn}) {
        const bool ffn = role == Role::Ffn;
        const auto reads = [&](const Node& node) { return node.part == (ffn ? Part::FfnUp : Part::Query); };
        const auto writes = [&](const Node& node) { return node.part == (ffn ? Part::FfnDown : Part::AttentionOut); };
        add({Columns,
             ffn ? "FFN columns" : "Q, K, V columns",
             "The input matrices are split by columns. The solid stretch is the device's share of the whole.",
             {},
             true},
            reads);
        add({Ops, ffn ? "FFN ops" : "Attention ops", "What each device computes alone. Click an op to go to it."},
            [&](const Node& node) { return node.role == role; });
        add({Rows, ffn ? "FFN down rows" : "Output rows",
             "The output matrix is split by rows: those that meet the device's own columns."},
            writes);
        add({Values, sharded ? "Partial sum" : "Output",
             sharded ? "As wide as the stream, but only this device's part of each number." : "What the branch adds."},
            writes);
    }
    add({Values, "Fused output", "One matmul does the work of both output matrices.", {}, true},
        [](const Node& node) { return node.part == Part::FusedOut; });
    add({Values, "Local sum", "Each device adds its two partial sums, so one all-reduce serves both.", {}, true},
        [](const Node& node) { return node.part == Part::LocalSum; });
}

}  // namespace

std::vector<DeviceRow> device_rows(const View& view) {
    using enum DeviceRow::Kind;
    const Index devices = view.run.plan().devices;
    std::vector<DeviceRow> rows;
    for (const Stretch& stretch : drawn_stretches(view)) {
        if (stretch.kind == Stretch::Kind::Sharded) {
            add_sharded_rows(rows, view, stretch);
        } else if (stretch.kind == Stretch::Kind::Replicated) {
            const std::vector<NodeId>& steps = stretch.lanes.front();
            for (const NodeId id : steps) {
                rows.push_back({Replicated,
                                devices > 1 && id == steps.front() ? "Same on each" : "",
                                "Every device does this itself, on the same numbers.",
                                {{id}},
                                id == steps.front()});
            }
        } else {
            rows.push_back({AllReduce, "Over the links", "The devices wait for each other here.", stretch.lanes, true});
            rows.push_back({Values, "Total", "After an all-reduce every device holds the same sum.",
                            std::vector(devices, stretch.lanes.front())});
        }
    }
    return rows;
}

}  // namespace blockscope
