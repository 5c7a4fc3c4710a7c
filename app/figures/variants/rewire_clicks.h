#pragma once

#include "app/draw/text/chip_rows.h"
#include "app/session/analyses/rewire_map.h"

namespace blockscope {

// What the Rewire figure's clicks do.

/// "made parallel", "run twice", "skipped"; "made serial" in a parallel model.
std::string_view rewire_words(const Spec& spec, Rewire how);

bool is_rewired(const Spec& spec, Range layers, Rewire how);

/// Rewires these layers, or puts them back if they are so already, and takes the dataflow there. Empty if that is not
/// possible.
Changes toggle_rewiring(const View& view, Range layers, Rewire how);

/// Empty if the scene marks none that the model has.
Range marked_range(const View& view);

/// A first click marks a layer, a second one the range up to it.
Hit mark_hit(const View& view, Index layer);

std::vector<ChipGroup> rewire_chips(const View& view, bool is_swept);

}  // namespace blockscope
