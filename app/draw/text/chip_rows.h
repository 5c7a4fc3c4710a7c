#pragma once

#include <string>
#include <vector>

#include "app/draw/text/chips.h"
#include "app/draw/text/prose.h"

namespace blockscope {

struct ChipGroup {
    std::string label;
    std::vector<Chip> chips;
};

/// Sets groups of chips at the top of `area`, in as many rows as they need, and takes them off. A group is broken only
/// if it is wider than a whole row.
void cut_chip_groups(Canvas& canvas, Rect& area, const std::vector<ChipGroup>& groups, float row_gap = 6);
/// The same for one group.
void cut_chip_rows(Canvas& canvas, Rect& area, std::string_view label, const std::vector<Chip>& chips);

}  // namespace blockscope
