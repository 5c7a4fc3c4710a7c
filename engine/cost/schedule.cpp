#include "engine/cost/schedule.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/cost/lanes.h"
#include "engine/graph/single_block.h"

namespace blockscope {
namespace {

void validate_hardware(const Hardware& hardware) {
    const auto check = [](std::string_view what, double value, double min) {
        if (std::isfinite(value) && value >= min) return;
        throw InputError(fmt::format("The {} is {}, but must be a number of at least {}.", what, value, min));
    };
    check("compute rate", hardware.flops_per_second, 1);
    check("bandwidth", hardware.bytes_per_second, 1);
    check("latency", hardware.latency_seconds, 0);
    check("launch cost", hardware.launch_seconds, 0);
    check("size of a value", static_cast<double>(hardware.bytes_per_value), 1);
}

/// Cutting a fused result and regrouping heads only give the same numbers new indices.
bool only_reindexes(const Node& node) {
    return node.op->regroups() && !node.op->appends();
}

/// The op with its duration, as if it started at 0.
ScheduledOp timed_op(const Graph& graph, NodeId id, const Hardware& hardware) {
    const Node& node = graph[id];
    ScheduledOp op{std::string(node.local_name()), node.part, node.role};
    op.time.end = hardware.launch_seconds;
    if (node.part == Part::AllReduce) {
        const RingTraffic ring = ring_traffic(node, hardware.bytes_per_value);
        op.lane = Lane::Link;
        op.bytes_sent = ring.bytes_per_device;
        op.time.end +=
            static_cast<double>(ring.hops) * hardware.latency_seconds + op.bytes_sent / hardware.bytes_per_second;
    } else {
        op.flops = graph.flops(id);
        op.time.end += static_cast<double>(op.flops) / hardware.flops_per_second;
    }
    return op;
}

/// The first device's ops, in the graph's order, with what each waits for.
std::vector<ScheduledOp> first_device_ops(const Graph& graph, const Hardware& hardware) {
    constexpr Index no_op = -1;
    std::vector<Index> made_by(graph.nodes.size(), no_op);
    std::vector<ScheduledOp> ops;
    const Range block = graph.calls[0].blocks[0].nodes;
    for (NodeId id = block.first; id < block.end(); ++id) {
        const Node& node = graph[id];
        if (!node.is_step() || node.place.device > 0) continue;
        if (only_reindexes(node)) {
            for (const NodeId input : node.inputs) made_by[id] = std::max(made_by[id], made_by[input]);
            continue;
        }
        made_by[id] = std::ssize(ops);
        ScheduledOp& op = ops.emplace_back(timed_op(graph, id, hardware));
        for (const NodeId input : node.inputs) {
            if (made_by[input] != no_op) op.after.push_back(made_by[input]);
        }
    }
    return ops;
}

void place_in_lanes(Schedule& schedule) {
    std::array<double, 2> lane_free{};
    for (ScheduledOp& op : schedule.ops) {
        double& free = lane_free.at(static_cast<std::size_t>(op.lane));
        double start = free;
        for (const Index earlier : op.after) start = std::max(start, schedule.ops[earlier].time.end);
        op.time = {start, start + op.time.seconds()};
        free = op.time.end;
    }
    schedule.seconds = std::ranges::max(lane_free);
}

void mark_critical_path(Schedule& schedule) {
    std::vector<double> chain;
    const auto longest_before = [&](const ScheduledOp& op) {
        return std::ranges::max(op.after, {}, [&](Index earlier) { return chain[earlier]; });
    };
    for (const ScheduledOp& op : schedule.ops) {
        chain.push_back(op.time.seconds() + (op.after.empty() ? 0 : chain[longest_before(op)]));
    }
    // Every op leads to the last one, which writes the stream.
    schedule.critical_seconds = chain.back();
    ScheduledOp* op = &schedule.ops.back();
    for (; !op->after.empty(); op = &schedule.ops[longest_before(*op)]) op->critical = true;
    op->critical = true;
}

}  // namespace

double Schedule::busy_seconds(Lane lane) const {
    double busy = 0;
    for (const ScheduledOp& op : ops) busy += op.lane == lane ? op.time.seconds() : 0;
    return busy;
}

std::vector<Interval> Schedule::idle(Lane lane) const {
    std::vector<Interval> gaps;
    double free = 0;
    for (const ScheduledOp& op : ops) {
        if (op.lane != lane) continue;
        if (op.time.start > free) gaps.push_back({free, op.time.start});
        free = op.time.end;
    }
    if (seconds > free) gaps.push_back({free, seconds});
    return gaps;
}

Schedule simulate_block(const Spec& spec, Projection projection, Range tokens, const Hardware& hardware) {
    validate_hardware(hardware);
    if (tokens.size < 1 || tokens.first < 0) throw InputError("A schedule needs at least one token.");
    const GraphBuilder built = single_block(spec, {.projection = projection, .devices = hardware.devices}, tokens);
    Schedule schedule{first_device_ops(built.graph(), hardware)};
    place_in_lanes(schedule);
    mark_critical_path(schedule);
    return schedule;
}

ScheduleComparison compare_schedules(Spec spec, Range tokens, const Hardware& hardware) {
    Spec serial = spec;
    serial.block = Block::Serial;
    if (spec.block == Block::Serial) spec.block = Block::Parallel;
    return {simulate_block(serial, Projection::Fused, tokens, hardware),
            simulate_block(spec, Projection::Fused, tokens, hardware)};
}

std::vector<SchedulePreset> schedule_presets() {
    constexpr std::string_view model = "gpt-j-6b";
    constexpr Range prompt{0, 2048};
    return {
        {"Slow links",
         "The devices spend most of their time waiting for all-reduces, and the parallel block has one to the serial "
         "block's two.",
         model,
         prompt,
         {.devices = 8, .bytes_per_second = 10e9}},
        {"Fast links",
         "Arithmetic takes most of the time, and both blocks do the same arithmetic.",
         model,
         prompt,
         {.devices = 4}},
        {"One device", "With no all-reduce to save, only a few launches go, and the gain vanishes.", model, prompt, {}},
        {"One token",
         "Launches and latency outweigh one token's arithmetic. Real decoding also waits for memory, which is not "
         "simulated.",
         model,
         {2047, 1},
         {.devices = 8}},
    };
}

}  // namespace blockscope
