#pragma once

#include <string>
#include <vector>

#include "app/draw/text/chip_rows.h"
#include "app/session/runs/focus.h"

/// What the hardware figures have in common.
namespace blockscope {

/// As cut_chip_groups(), for chips that do something, which an exported figure leaves out.
void cut_action_chips(Canvas& canvas, Rect& area, const std::vector<Chip>& actions);

ChipGroup block_chips(const Run& run);
/// A count that does not divide the model says why in its tip.
ChipGroup device_chips(const Run& run);

/// For Part::Query, Key, Value, FfnGate and FfnUp: "Q" or "FFN up"; "q" or "f"; a shade of the branch's colour.
std::string matrix_title(Part matrix);
std::string matrix_initial(Part matrix);
Colour matrix_colour(const Palette& palette, Part matrix);
/// A run of a matrix's columns in its colour, with its letter and, where there is room, `detail` after that.
void draw_column_band(Canvas& canvas, Rect band, Part matrix, const std::string& detail);

/// Writes each column's number under its left edge in `bar`, leaving out those that would run into the one before.
void number_edges(Canvas& canvas, Rect bar, const std::vector<Index>& edges, Index total, const TextStyle& style);

/// Latent attention and experts are neither fused nor split over devices. For such a model this says so, and gives
/// true.
bool cut_refusal_of_variant(Canvas& canvas, Rect& area, const View& view);

}  // namespace blockscope
