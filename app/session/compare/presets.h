#pragma once

#include <string>
#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// A comparison that one click sets up.
struct ComparePreset {
    std::string label;
    std::string help;
    Changes changes;
    /// Whether the scene shows it now.
    bool active = false;
};

std::vector<ComparePreset> compare_presets(const View& view);

}  // namespace blockscope
