#include "app/draw/text/chip_rows.h"

namespace blockscope {

void cut_chip_groups(Canvas& canvas, Rect& area, const std::vector<ChipGroup>& groups, float row_gap) {
    Rect row{};
    for (const ChipGroup& group : groups) {
        const float chips = chips_width(canvas, group.chips);
        if (chips == 0) continue;
        const float label = group.label.empty() ? 0 : canvas.width(group.label, canvas.note()) + 7;
        if (label + chips > row.w) row = area.cut_top(chip_height, row_gap);
        canvas.text(row.cut_left(label), group.label, canvas.note());
        std::vector<Chip> line;
        for (const Chip& chip : group.chips) {
            if (!line.empty() && chips_width(canvas, line) + chips_width(canvas, {chip}) + 2 > row.w + 0.5F) {
                Rect full = row;
                cut_chips(canvas, full, line);
                line.clear();
                row.y = area.cut_top(chip_height, row_gap).y;
            }
            line.push_back(chip);
        }
        cut_chips(canvas, row, line);
        row.cut_left(8);
    }
}

void cut_chip_rows(Canvas& canvas, Rect& area, std::string_view label, const std::vector<Chip>& chips) {
    cut_chip_groups(canvas, area, {{std::string(label), chips}}, 4);
}

}  // namespace blockscope
