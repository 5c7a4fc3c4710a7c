#pragma once

#include "app/session/settings/declared.h"

namespace blockscope {

enum class TimingShape { Open, Gpt2 };
constexpr std::array<std::string_view, 2> names(TimingShape /*tag*/) {
    return {"open", "gpt2"};
}

/// The keys of the simulator's presets.
std::vector<std::string> schedule_preset_keys();

namespace setting {

inline constexpr Declared<std::string_view> hardware_view =
    one_of(Group::View, "hardware_view", "Hardware page shows", "The figure on the Hardware page.", "fusion", [] {
        return Choices{"fusion", "devices", "port", "schedule"};
    });
inline constexpr Declared<TimingShape> timing_shape{
    Group::View, "timing_shape", "Timed shape",
    "Whose sizes the timed matrices have: the open model's, or GPT-2's in the open model's block.", TimingShape::Open};
inline constexpr Declared<Index> timing_tokens{
    Group::View, "timing_tokens", "Timed tokens", "How many tokens each timed product multiplies at once.", 16, 1,
    2048};
inline constexpr Declared<std::string_view> sim_preset =
    one_of(Group::View, "sim_preset", "Simulated case",
           "The made-up machine and the tokens that the schedule starts from.", "slow-links", schedule_preset_keys);
inline constexpr Declared<bool> sim_controls{Group::View, "sim_controls", "Machine settings",
                                             "Shows the figures behind the simulated case.", false};
inline constexpr Declared<std::optional<Index>> sim_devices{
    Group::View, "sim_devices",
    "Devices",   "How many simulated devices share the block.",
    {},          1,
    16,          [] { return Choices{"1", "2", "4", "8", "16"}; }};
inline constexpr Declared<std::optional<double>> sim_compute{
    Group::View, "sim_compute", "Compute", "One simulated device's arithmetic, in TFLOP a second.", {}, 0.1, 10000};
inline constexpr Declared<std::optional<double>> sim_bandwidth{
    Group::View, "sim_bandwidth", "Bandwidth", "What one simulated link carries, in GB a second.", {}, 0.1, 10000};
inline constexpr Declared<std::optional<double>> sim_latency{
    Group::View, "sim_latency", "Latency", "The wait at each hop of an all-reduce, in microseconds.", {}, 0, 1000};
inline constexpr Declared<std::optional<double>> sim_launch{
    Group::View, "sim_launch", "Launch", "The cost of starting any op, in microseconds.", {}, 0, 1000};

}  // namespace setting
}  // namespace blockscope
