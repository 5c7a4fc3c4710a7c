#pragma once

#include <string_view>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

constexpr float min_gap_map_height = 118;

/// For each token of the cursor's call, the largest gap from the other run in what each branch writes to the stream.
/// With no comparison every gap is 0. It draws a section at the top of `area`, and takes that off.
void cut_gap_map(Canvas& canvas, Rect& area, const View& view, const Comparison* comparison, std::string_view title);

}  // namespace blockscope
