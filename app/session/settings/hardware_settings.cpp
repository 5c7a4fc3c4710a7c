#include "app/session/hardware/simulation.h"
#include "app/session/settings/settings.h"

namespace blockscope {

std::vector<Setting> hardware_settings() {
    constexpr Group group = Group::View;
    constexpr auto real = Setting::Kind::Real;
    std::vector<std::string> presets;
    for (const SchedulePreset& preset : schedule_presets()) presets.push_back(preset_key(preset));
    return {
        choice_setting(group, "hardware_view", "Hardware page shows", "The figure on the Hardware page.",
                       {"fusion", "devices", "port", "schedule"}, "fusion"),
        choice_setting(group, "timing_shape", "Timed shape",
                       "Whose sizes the timed matrices have: the open model's, or GPT-2's in the open model's block.",
                       {"open", "gpt2"}, "open"),
        number_setting(group, "timing_tokens", "Timed tokens", "How many tokens each timed product multiplies at once.",
                       Setting::Kind::Integer, 1, 2048, "16"),
        choice_setting(group, "sim_preset", "Simulated case",
                       "The made-up machine and the tokens that the schedule starts from.", presets, presets.front()),
        switch_setting(group, "sim_controls", "Machine settings", "Shows the figures behind the simulated case.",
                       "off"),
        choice_setting(group, "sim_devices", "Devices", "How many simulated devices share the block.",
                       {"1", "2", "4", "8", "16"}, ""),
        number_setting(group, "sim_compute", "Compute", "One simulated device's arithmetic, in TFLOP a second.", real,
                       0.1, 10000, ""),
        number_setting(group, "sim_bandwidth", "Bandwidth", "What one simulated link carries, in GB a second.", real,
                       0.1, 10000, ""),
        number_setting(group, "sim_latency", "Latency", "The wait at each hop of an all-reduce, in microseconds.", real,
                       0, 1000, ""),
        number_setting(group, "sim_launch", "Launch", "The cost of starting any op, in microseconds.", real, 0, 1000,
                       ""),
    };
}

}  // namespace blockscope
