#pragma once

#include <array>
#include <string>

#include "app/session/scene/scene.h"
#include "app/session/settings/hardware_settings.h"
#include "engine/cost/schedule.h"

namespace blockscope {

/// As `sim_preset` names it: "slow-links".
std::string preset_key(const SchedulePreset& preset);

/// A setting that replaces one of a preset's rates or costs.
struct MachineDial {
    Declared<std::optional<double>> declared;
    const char* unit;
    double Hardware::*field;
    /// One unit, in the field's terms.
    double scale;
};
constexpr std::array<MachineDial, 4> machine_dials{{
    {setting::sim_compute, "TFLOP/s", &Hardware::flops_per_second, 1e12},
    {setting::sim_bandwidth, "GB/s", &Hardware::bytes_per_second, 1e9},
    {setting::sim_latency, "µs", &Hardware::latency_seconds, 1e-6},
    {setting::sim_launch, "µs", &Hardware::launch_seconds, 1e-6},
}};

/// The scene's preset, with the scene's own figures laid over it.
struct SimulatedCase {
    SchedulePreset preset;
    Hardware hardware;

    bool altered() const { return hardware != preset.hardware; }
};
SimulatedCase simulated_case(const Scene& scene);

/// Chooses a preset as it comes.
Changes changes_to_preset(const SchedulePreset& preset);

}  // namespace blockscope
