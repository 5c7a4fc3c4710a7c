#pragma once

#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

/// A small button inside a figure.
struct Chip {
    std::string label;
    Changes changes;
    bool active = false;
    std::string tip;
};

constexpr float chip_height = 22;

/// One chip for each (value, label) of a setting, with the setting's help as their tip.
std::vector<Chip> setting_chips(const std::string& key, std::string_view current,
                                const std::vector<std::pair<std::string, std::string>>& options);

float chips_width(const Canvas& canvas, const std::vector<Chip>& chips);
/// Draws a row of chips at the left or right of `row`, and takes them off it. An exported figure names only the active
/// one.
void cut_chips(Canvas& canvas, Rect& row, const std::vector<Chip>& chips, Align side = Align::Left);

}  // namespace blockscope
