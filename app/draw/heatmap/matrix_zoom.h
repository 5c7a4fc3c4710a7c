#pragma once

#include <string_view>

#include "app/draw/heatmap/heatmap.h"

namespace blockscope {

/// Like draw_matrix. A matrix too large to show its numbers zooms and pans down to them, by the `matrix_zoom` setting.
void draw_zoomable_matrix(Canvas& canvas, Rect area, const View& view, const Sheet& whole, std::string_view title);

}  // namespace blockscope
