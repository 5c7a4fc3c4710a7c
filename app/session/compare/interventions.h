#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// One mute, scaled gain, edit or patch of a run, as the user sees it in a list.
struct ListedIntervention {
    /// "Head 2 muted in layer 1, in every pass"
    std::string text;
    Changes remove;
    /// Puts the cursor where it first shows. Empty for an edit that names no cell of this run.
    Changes visit;
};
std::vector<ListedIntervention> interventions_of(const View& view);
Changes clear_interventions();

/// A part that can be muted: "attn", "attn.head2" or "ffn" of one layer, in one pass or, with −1, in all.
struct MutablePart {
    Stage stage = Stage::Loop;
    Index layer = 0;
    std::string part;
    Index pass = -1;
};
/// The passes, among those that the part covers, in which it is muted. Outside the loop there is only pass 0.
std::vector<Index> muted_passes(const Run& run, const MutablePart& part);
bool is_wholly_muted(const Run& run, const MutablePart& part);
/// Mutes it or, if it is wholly muted, lets it run again. Other passes stay as they are.
Changes toggle_mute(const Run& run, const MutablePart& part);

double gain_factor(const Run& run, const std::string& norm);
Changes set_gain(const Run& run, const std::string& norm, double factor);

/// Why this cell cannot be set by hand; empty if it can.
std::string why_not_editable(const Run& run, const CellRef& ref);
bool is_edited(const Run& run, const CellRef& ref);
/// Sets the inspected cell, or with no value takes its edit back. The inspector stays on the cell.
Changes edit_inspected(const View& view, std::optional<float> value);

}  // namespace blockscope
