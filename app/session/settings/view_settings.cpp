#include "app/session/settings/settings.h"

namespace blockscope {

std::vector<Setting> view_settings() {
    constexpr auto integer = Setting::Kind::Integer;
    constexpr auto real = Setting::Kind::Real;
    return {
        number_setting(Group::Cursor, "call", "Call",
                       "The forward call that the cursor is in, from 1; the last by default.", integer, 1, unbounded,
                       ""),
        text_setting(Group::Cursor, "step", "Step",
                     "The op that the cursor is on, by its tensor's name; the call's last by default."),
        number_setting(Group::Cursor, "token", "Token", "The chosen token, from 1; the newest by default.", integer, 1,
                       unbounded, ""),
        number_setting(Group::Cursor, "head", "Head", "The chosen head, from 1.", integer, 1, unbounded, ""),
        number_setting(Group::Cursor, "logit", "Logit",
                       "The id of the token whose logit is split by writer; the most likely by default.", integer, 0,
                       unbounded, ""),
        text_setting(Group::Cursor, "cell", "Cell",
                     "The inspected cell, as tensor[plane,row,column] with @call if need be. The cells that led to it "
                     "come first, with > between."),

        text_setting(Group::View, "page", "Page", "The page of panels on show.", "explore"),
        text_setting(Group::View, "maximised", "Maximised panel", "The one panel that fills the page, if any."),
        text_setting(Group::View, "presented", "Presented panels",
                     "One or two of the page's panels to present, with a comma between."),
        choice_setting(Group::View, "fold", "Dataflow detail",
                       "Draws the whole model, one block, or each op of that block.", {"model", "block", "ops"},
                       "block"),
        number_setting(Group::View, "zoom", "Dataflow zoom", "1 is the natural size.", real, 0.25, 8, "1"),
        text_setting(
            Group::View, "pan", "Dataflow centre",
            "The point of the dataflow in the middle of its panel, as lane;row. By default it follows the cursor."),
        choice_setting(Group::View, "heads_view", "Heads panel shows",
                       "The stage of attention that a small Heads panel shows; auto follows the cursor.",
                       {"auto", "weights", "slices", "scores", "pattern", "output", "gather"}, "auto"),
        switch_setting(Group::View, "head_comparison", "Compare head modes",
                       "Runs the heads both in a loop and as a batch, and shows the steps and the largest difference.",
                       "on"),
        choice_setting(Group::View, "residual_heads", "Residual rows",
                       "A row for each head, or one for each attention; auto unfolds what fits.",
                       {"auto", "each", "summed"}, "auto"),
        switch_setting(Group::View, "all_terms", "Every term", "Writes long sums out in full in the inspector.", "off"),
        choice_setting(Group::View, "stride", "Step by", "How far the arrow buttons and Play move the cursor.",
                       {"op", "block", "pass", "token"}, "op"),
        number_setting(Group::View, "speed", "Speed", "Steps per second while playing.", real, 0.25, 32, "1"),

        choice_setting(Group::Appearance, "theme", "Theme", "Light, dark, or high contrast for a projector.",
                       {"light", "dark", "contrast"}, "light"),
        number_setting(Group::Appearance, "scale", "Size", "Enlarges everything, on top of the display's own scale.",
                       real, 0.5, 3, "1"),
        number_setting(Group::Appearance, "monitor", "Monitor",
                       "The monitor to present on, from 1; by default the one that the window is on.", integer, 1, 16,
                       ""),
        switch_setting(Group::Appearance, "reduce_motion", "Reduce motion",
                       "Boxes jump to their new places instead of moving there.", "off"),
    };
}

}  // namespace blockscope
