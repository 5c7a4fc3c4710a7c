#pragma once

#include <string>

#include "app/session/runs/focus.h"

namespace blockscope {

/// A node's name for a box or a heading: "RMSNorm", "FFN up", "Q weights".
std::string title_of(const Run& run, NodeId id);

/// What a step does, in one plain sentence.
std::string sentence_of(const Run& run, NodeId id);

/// A warning if the text at the cursor goes on past the model's end token, or is longer than any that it was trained
/// on, which rotary positions allow. Otherwise empty.
std::string context_caveat(const View& view);

/// "pass 2 · layer 1", leaving out what the model has only one of, but never all.
std::string place_text(const Spec& spec, const Place& place);

/// "4 × 5 × 8", or with `named` axes "4 heads × 5 tokens × 8 columns".
std::string shape_text(const Shape& shape, bool named = false);

/// "head 2 · token 4 (on) · key 2 (cat)"
std::string cell_text(const Run& run, const CellRef& ref);

/// "0.31, changed from 0.5 by the interventions", with enough digits to tell the two apart.
std::string change_text(double value, double before);

}  // namespace blockscope
