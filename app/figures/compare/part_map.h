#pragma once

#include <string_view>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The model's parts as tiles that mute them, and its norms' gains, taken off the top of `area`.
void cut_part_map(Canvas& canvas, Rect& area, const View& view);

/// Whether the interventions changed what this block's "attn" or "ffn" writes.
bool output_changed(const View& view, const BlockRecord& block, std::string_view branch);

}  // namespace blockscope
