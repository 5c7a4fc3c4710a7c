#pragma once

#include "app/session/settings/declared.h"
#include "engine/base/limits.h"

namespace blockscope {

enum class CompareWeights { Same, Twin };
constexpr std::array<std::string_view, 2> names(CompareWeights /*tag*/) {
    return {"same", "twin"};
}

namespace setting {

inline constexpr Declared<std::string_view> compare{
    Group::Source, "compare", "B side",
    "The changes that turn this scene, A, into B, with semicolons between: block=parallel; loops=1."};
inline constexpr Declared<CompareWeights> compare_weights{
    Group::Source, "compare_weights", "B's weights",
    "Whether B keeps the same weights, or takes those of a twin trained separately for its wiring, "
    "where there is one.",
    CompareWeights::Same};

inline constexpr Declared<std::string_view> compare_panel =
    one_of(Group::View, "compare_panel", "Panel to compare", "The panel that is shown for both A and B.", "dataflow",
           [] { return Choices{"dataflow", "heads", "residual", "cache", "inspector", "output"}; });
inline constexpr Declared<bool> edit_b{Group::View, "edit_b", "Edit B", "Opens the form with all of B's settings.",
                                       false};
inline constexpr Declared<Index> mute_pass{
    Group::View,
    "mute_pass",
    "Pass to mute in",
    "The pass in which a click on the map of interventions mutes a part; 0 for every pass.",
    0,
    0,
    limits::loops};
inline constexpr Declared<bool> edit_cell{
    Group::View, "edit_cell", "Edit the cell",
    "Shows the controls that set the inspected number by hand. The Intervene page always has them.", false};

}  // namespace setting
}  // namespace blockscope
