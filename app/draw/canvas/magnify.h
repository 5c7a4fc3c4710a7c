#pragma once

#include <functional>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

/// How much a figure that needs `enough` room can be enlarged in `area`: from 1 to 1.5.
float magnification(Rect area, Point enough);

/// Lets `draw` fill an area that is smaller by `factor`, and enlarges what it drew, type and all, to fill `area`.
/// Both return the y at which the figure ended.
float draw_magnified(Canvas& canvas, Rect area, float factor, const std::function<float(Rect)>& draw);

}  // namespace blockscope
