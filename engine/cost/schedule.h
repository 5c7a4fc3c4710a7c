#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/graph.h"
#include "engine/graph/plan.h"

/// A simulation of one block's timing. It measures nothing; docs/reference/hardware.md gives its model.
namespace blockscope {

struct Hardware {
    Index devices = 1;
    /// Of one device, and of one link of the ring.
    double flops_per_second = 100e12;
    double bytes_per_second = 100e9;
    /// For each hop of an all-reduce.
    double latency_seconds = 2e-6;
    /// For each op that is started.
    double launch_seconds = 5e-6;
    Index bytes_per_value = 2;

    bool operator==(const Hardware&) const = default;
};

enum class Lane { Compute, Link };

struct Interval {
    double start = 0;
    double end = 0;

    double seconds() const { return end - start; }
};

struct ScheduledOp {
    /// Below the block and the device: "attn.scores".
    std::string name;
    Part part = Part::Weight;
    Role role = Role::Stream;
    Lane lane = Lane::Compute;
    Interval time;
    /// Of one device.
    Index flops = 0;
    double bytes_sent = 0;
    /// The ops whose results it reads, as places in Schedule::ops.
    std::vector<Index> after;
    bool critical = false;
};

/// All devices do the same at the same time, so one device's lanes stand for all.
struct Schedule {
    std::vector<ScheduledOp> ops;
    double seconds = 0;
    /// The longest chain of ops that each need the one before: the time that any number of lanes would still take.
    double critical_seconds = 0;

    double busy_seconds(Lane lane) const;
    double idle_seconds(Lane lane) const { return seconds - busy_seconds(lane); }
    std::vector<Interval> idle(Lane lane) const;
};

/// One block over the tokens at these positions. Throws an InputError for impossible hardware or an uneven split.
Schedule simulate_block(const Spec& spec, Projection projection, Range tokens, const Hardware& hardware);

struct ScheduleComparison {
    Schedule serial;
    Schedule parallel;

    double speed_up() const { return serial.seconds / parallel.seconds; }
};

/// The same shapes wired both ways, each fused as far as it can be. The parallel block has two norms if `spec` says so.
ScheduleComparison compare_schedules(Spec spec, Range tokens, const Hardware& hardware);

struct SchedulePreset {
    std::string_view name;
    /// What to look for.
    std::string_view description;
    /// A name in the catalogue.
    std::string_view model;
    Range tokens;
    Hardware hardware;
};

/// Round figures that describe no real machine.
std::vector<SchedulePreset> schedule_presets();

}  // namespace blockscope
