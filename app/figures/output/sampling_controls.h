#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A vocabulary larger than this is searched, not read.
constexpr Index searched_vocabulary = 64;

float sampling_controls_height(const View& view);

/// Greedy or sampled and, if sampled, the temperature, top-k and top-p.
void draw_sampling_controls(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
