#pragma once

#include <optional>
#include <string_view>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The block on show, in the call that computed the chosen token.
const BlockRecord& block_of_token(const View& view);
/// That block's tensor of this name, such as "ffn.up".
std::optional<NodeId> tensor_of_block(const View& view, std::string_view name);

/// A box with a number to two decimals, or "?" past the cursor. The cell that the scene names is ringed, and its
/// operands are shaded. A click inspects it.
void draw_number(Canvas& canvas, Rect box, const View& view, const CellRef& ref, Colour colour);
/// One row of a tensor, from the left of `area`: such boxes if they fit, and otherwise a strip of colours, with the end
/// of its scale.
void draw_number_row(Canvas& canvas, Rect area, const View& view, PlaneRef tensor, Index row, Colour colour);
/// The same for one column of a matrix, laid on its side.
void draw_number_column(Canvas& canvas, Rect area, const View& view, NodeId matrix, Index column, Colour colour);

}  // namespace blockscope
