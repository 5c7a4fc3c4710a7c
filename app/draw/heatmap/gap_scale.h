#pragma once

#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"

namespace blockscope {

/// The colour scale of a heat map of gaps. Cells print two decimals, so small gaps are counted in a power of ten.
struct GapScale {
    float end = 1;

    float unit() const { return end < 0.1F ? std::pow(10.0F, std::floor(std::log10(end))) : 1; }
    float note_height() const { return unit() == 1 ? 0 : 15; }

    /// Names the unit at the top of `area`, if a grid of this size prints numbers.
    void cut_note(Canvas& canvas, Rect& area, Rect grid, Index rows, Index columns) const {
        if (unit() == 1 || grid.w < numbered_cell.x * static_cast<float>(columns) ||
            grid.h < numbered_cell.y * static_cast<float>(rows))
            return;
        canvas.text(area.cut_top(13, 2), "Numbers in cells are in units of " + number_text(unit(), 1) + ".",
                    canvas.tick());
    }
};

}  // namespace blockscope
