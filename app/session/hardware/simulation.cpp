#include "app/session/hardware/simulation.h"

#include <algorithm>

#include "engine/base/text.h"

namespace blockscope {

std::string preset_key(const SchedulePreset& preset) {
    std::string key = lower_case(preset.name);
    std::replace(key.begin(), key.end(), ' ', '-');
    return key;
}

SimulatedCase simulated_case(const Scene& scene) {
    SimulatedCase chosen;
    for (const SchedulePreset& preset : schedule_presets()) {
        if (scene.is("sim_preset", preset_key(preset))) chosen = {preset, preset.hardware};
    }
    if (scene.has("sim_devices")) chosen.hardware.devices = scene.integer("sim_devices");
    for (const MachineDial& dial : machine_dials) {
        double& value = chosen.hardware.*dial.field;
        // The preset's own figure, typed again, must not count as a change through rounding.
        if (scene.has(dial.key) && static_cast<float>(scene.real(dial.key)) != static_cast<float>(value / dial.scale))
            value = scene.real(dial.key) * dial.scale;
    }
    return chosen;
}

Changes changes_to_preset(const SchedulePreset& preset) {
    Changes changes{{"sim_preset", preset_key(preset)}, {"sim_devices", ""}};
    for (const MachineDial& dial : machine_dials) changes.push_back({dial.key, ""});
    return changes;
}

}  // namespace blockscope
