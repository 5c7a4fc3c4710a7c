#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "app/ui/frame/ui.h"

namespace blockscope {

constexpr float control_height = 30;
/// The height of a line of a widget's text, by which ImGui measures a font.
constexpr float widget_line = 16;

inline ImVec2 to_imgui(Point point) {
    return {point.x, point.y};
}
inline ImVec4 to_imgui(Colour colour) {
    return {colour.r / 255.0F, colour.g / 255.0F, colour.b / 255.0F, colour.a / 255.0F};
}

inline Point pointer_position() {
    return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
}

/// For driving programs and the focus ring: "heads: cell=…".
std::string name_of_region(const std::string& canvas, const Hit& hit);

/// Puts the next widget at the left of `row`, centred vertically.
void place_at(Rect row);
/// Gives the last widget its name for driving programs and its tip.
void describe_item(Ui& ui, const std::string& name, std::string_view tip = {});

enum class Emphasis { Plain, Strong, Quiet, Disabled };
/// Text after "##" in a label is not shown, and tells buttons with the same text apart.
bool button(Ui& ui, const std::string& label, std::string_view tip = {}, Emphasis emphasis = Emphasis::Plain,
            float width = 0);
float button_width(const std::string& label);
/// A button taken off the left, or the right, of a row.
bool left_button(Ui& ui, Rect& row, const std::string& label, std::string_view tip,
                 Emphasis emphasis = Emphasis::Plain);
bool right_button(Ui& ui, Rect& row, const std::string& label, std::string_view tip,
                  Emphasis emphasis = Emphasis::Plain);
/// A button as wide as `box`.
bool button_in(Ui& ui, Rect box, const std::string& label, std::string_view tip, Emphasis emphasis = Emphasis::Plain);

/// "Loops − 2 +". Gives −1 or +1 when a button is pressed.
int stepper(Ui& ui, const std::string& label, const std::string& value, std::string_view tip, bool can_lower = true,
            bool can_raise = true);

/// A drop-down list. Gives the index that was chosen in this frame, if any.
std::optional<std::size_t> dropdown(Ui& ui, const std::string& name, const std::string& current,
                                    const std::vector<std::string>& options, std::string_view tip, float width);

void heading(Ui& ui, const std::string& text);
void wrapped_text(const std::string& text, Colour colour);

/// Paints a finished canvas in the current window, and answers the pointer on its regions and viewports.
void show_canvas(Ui& ui, const std::string& name, const Canvas& canvas);

/// Shows a figure in a child window, which scrolls if `draw` ends below the area.
void show_scrolling(Ui& ui, const std::string& name, Rect area, const std::function<float(Canvas&, Rect)>& draw);

/// Starts a floating card of this width with its top left at `corner`. Always pair it with ImGui::End().
void begin_card(Ui& ui, const char* id, Point corner, float width, Colour border, bool takes_focus = false);
/// A card's first line, with a button that driving programs know as "Close NAME". Says whether the card stays open.
bool card_heading(Ui& ui, const std::string& title, const std::string& name, std::string_view close_tip = "(Esc)");
/// Starts a popup, if it is open, under the last widget. If it is true, end it with ImGui::EndPopup().
bool begin_menu(Ui& ui, const char* id);
/// Asks in the popup `id`, if that is open. Says whether `yes` was pressed; the other button is "Keep it".
bool confirmed(Ui& ui, const std::string& id, const std::string& question, const std::string& yes);

}  // namespace blockscope
