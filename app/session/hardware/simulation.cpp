#include "app/session/hardware/simulation.h"

#include <algorithm>

#include "app/session/settings/hardware_settings.h"
#include "engine/base/text.h"

namespace blockscope {

std::string preset_key(const SchedulePreset& preset) {
    std::string key = lower_case(preset.name);
    std::replace(key.begin(), key.end(), ' ', '-');
    return key;
}

std::vector<std::string> schedule_preset_keys() {
    std::vector<std::string> keys;
    for (const SchedulePreset& preset : schedule_presets()) keys.push_back(preset_key(preset));
    return keys;
}

SimulatedCase simulated_case(const Scene& scene) {
    SimulatedCase chosen;
    for (const SchedulePreset& preset : schedule_presets()) {
        if (scene.is(setting::sim_preset, preset_key(preset))) chosen = {preset, preset.hardware};
    }
    chosen.hardware.devices = scene.get(setting::sim_devices).value_or(chosen.hardware.devices);
    for (const MachineDial& dial : machine_dials) {
        double& value = chosen.hardware.*dial.field;
        // The preset's own figure, typed again, must not count as a change through rounding.
        const std::optional<double> typed = scene.get(dial.declared);
        if (typed && static_cast<float>(*typed) != static_cast<float>(value / dial.scale)) value = *typed * dial.scale;
    }
    return chosen;
}

Changes changes_to_preset(const SchedulePreset& preset) {
    Changes changes{setting::sim_preset.to(preset_key(preset)), setting::sim_devices.reset()};
    for (const MachineDial& dial : machine_dials) changes.push_back(dial.declared.reset());
    return changes;
}

}  // namespace blockscope
