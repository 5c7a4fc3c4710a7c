#pragma once

#include <span>
#include <string>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

struct PointLabel {
    Point at;
    std::string text;
    TextStyle style;
    /// Whether it is written even where every side has other points.
    bool may_cover_points = true;
};

/// Writes each label `gap` from its point, on a side where it stays within `area` and covers no earlier one. A label
/// with no such side is left out. The side away from `centre` is tried first.
void draw_point_labels(Canvas& canvas, Rect area, std::span<const PointLabel> labels, float gap, Point centre);

}  // namespace blockscope
