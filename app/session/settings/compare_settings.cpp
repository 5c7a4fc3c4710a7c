#include "app/session/settings/settings.h"
#include "engine/base/limits.h"

namespace blockscope {

std::vector<Setting> compare_settings() {
    return {
        text_setting(Group::Source, "compare", "B side",
                     "The changes that turn this scene, A, into B, with semicolons between: block=parallel; loops=1."),
        choice_setting(Group::Source, "compare_weights", "B's weights",
                       "Whether B keeps the same weights, or takes those of a twin trained separately for its wiring, "
                       "where there is one.",
                       {"same", "twin"}, "same"),
        choice_setting(Group::View, "compare_panel", "Panel to compare", "The panel that is shown for both A and B.",
                       {"dataflow", "heads", "residual", "cache", "inspector", "output"}, "dataflow"),
        switch_setting(Group::View, "edit_b", "Edit B", "Opens the form with all of B's settings.", "off"),
        number_setting(Group::View, "mute_pass", "Pass to mute in",
                       "The pass in which a click on the map of interventions mutes a part; 0 for every pass.",
                       Setting::Kind::Integer, 0, limits::loops, "0"),
        switch_setting(Group::View, "edit_cell", "Edit the cell",
                       "Shows the controls that set the inspected number by hand. The Intervene page always has them.",
                       "off"),
    };
}

}  // namespace blockscope
