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
    /// What an exported figure says if this is the active one, where the label alone would not be understood.
    std::string in_words;
};

constexpr float chip_height = 22;

/// One chip for each (value, label) of a setting, with the setting's help as their tip.
template <class Value, class Plain = typename Declared<Value>::Plain>
std::vector<Chip> setting_chips(const Declared<Value>& setting, std::type_identity_t<Plain> current,
                                const std::vector<std::pair<std::type_identity_t<Plain>, std::string>>& options) {
    std::vector<Chip> chips;
    chips.reserve(options.size());
    for (const auto& [value, label] : options)
        chips.push_back({label, {setting.to(value)}, value == current, std::string(setting.help)});
    return chips;
}

/// The same chips, of which an exported figure says "topic: label".
std::vector<Chip> chips_about(std::string_view topic, std::vector<Chip> chips);

float chips_width(const Canvas& canvas, const std::vector<Chip>& chips);
/// Draws a row of chips at the left or right of `row`, and takes them off it. An exported figure has no buttons,
/// and names the active one in words. A plain one has neither.
void cut_chips(Canvas& canvas, Rect& row, const std::vector<Chip>& chips, Align side = Align::Left);

}  // namespace blockscope
