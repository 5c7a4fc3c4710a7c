#include "app/shell/input.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>
#include <utility>

#include "app/ui/widgets/focus_ring.h"

namespace blockscope {
namespace {

/// A shortcut's card is drawn in the next frame, and its text box takes the keyboard in the one after.
constexpr int frames_to_open_a_box = 2;

/// Text boxes use these. ImGui would move its own focus on Tab, so all others become a key that it has no use for.
ImGuiKey imgui_key(const std::string& key) {
    constexpr std::array<std::pair<std::string_view, ImGuiKey>, 13> named{{
        {"left", ImGuiKey_LeftArrow},
        {"right", ImGuiKey_RightArrow},
        {"up", ImGuiKey_UpArrow},
        {"down", ImGuiKey_DownArrow},
        {"home", ImGuiKey_Home},
        {"end", ImGuiKey_End},
        {"escape", ImGuiKey_Escape},
        {"enter", ImGuiKey_Enter},
        {"page-up", ImGuiKey_PageUp},
        {"page-down", ImGuiKey_PageDown},
        {"backspace", ImGuiKey_Backspace},
        {"delete", ImGuiKey_Delete},
        {"insert", ImGuiKey_Insert},
    }};
    for (const auto& [name, code] : named) {
        if (name == key) return code;
    }
    return key.size() == 1 && key >= "a" && key <= "z" ? static_cast<ImGuiKey>(ImGuiKey_A + key[0] - 'a')
                                                       : ImGuiKey_F24;
}

void hold_modifiers(bool ctrl, bool shift) {
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, ctrl);
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
}

ImVector<ImGuiInputEvent>& imgui_queue() {
    return ImGui::GetCurrentContext()->InputEventsQueue;
}

ImVec2 in_points(std::optional<Point> pointer, float scale) {
    if (!pointer) return {-FLT_MAX, -FLT_MAX};
    return {std::floor(pointer->x * scale), std::floor(pointer->y * scale)};
}

/// Tab, Page, Pause and function keys mean nothing to a text box.
bool works_while_typing(const std::string& key) {
    return key == "tab" || key.starts_with("pa") || (key.size() > 1 && key[0] == 'f');
}

}  // namespace

Input::Input() {
    // The system repeats keys. ImGui would too, whenever a slow frame lay between a press and its release.
    ImGui::GetIO().KeyRepeatDelay = FLT_MAX;
}

bool Input::waiting() const {
    return exposed_ || !dropped_.empty() || !second_window_events_.empty() || !imgui_queue().empty();
}

void Input::send_pointer() const {
    const ImVec2 place = in_points(pointer_, to_points_);
    ImGui::GetIO().AddMousePosEvent(place.x, place.y);
}

void Input::on_move(std::optional<Point> pointer) {
    pointer_ = pointer;
    send_pointer();
}

void Input::on_button(int button, bool down, bool shift) {
    if (button < 0 || button >= ImGuiMouseButton_COUNT) return;
    // The focus ring may have ImGui's pointer somewhere else.
    send_pointer();
    hold_modifiers(false, down && shift);
    ImGui::GetIO().AddMouseButtonEvent(button, down);
}

void Input::on_wheel(Point turn) {
    ImGui::GetIO().AddMouseWheelEvent(turn.x, turn.y);
}

void Input::on_key(const KeyStroke& stroke, bool repeated) {
    stroke_ = stroke;
    // A held key repeats no faster than frames are drawn, so that it stops when it is let go.
    const bool too_soon = repeated && !meanings_.empty();
    ignores_character_ = too_soon || stroke.is_chord;
    const std::optional<KeyPress> meaning = key_shortcut(stroke);
    if (!meaning || too_soon) return;
    // Each press and repeat is a whole tap: the system sets the rate of repeats, and ImGui takes one tap a frame.
    hold_modifiers(stroke.is_chord, stroke.shift);
    ImGui::GetIO().AddKeyEvent(imgui_key(meaning->key), true);
    meanings_[imgui_queue().back().EventId] = *meaning;
    ImGui::GetIO().AddKeyEvent(imgui_key(meaning->key), false);
    hold_modifiers(false, false);
}

void Input::on_key_release() {
    stroke_ = {};
    ignores_character_ = false;
}

void Input::on_character(char32_t character) {
    if (ignores_character_) return;
    ImGui::GetIO().AddInputCharacter(character);
    meanings_[imgui_queue().back().EventId] = character_shortcut(character, std::exchange(stroke_, {}));
}

void Input::stand_in_for_pointer(const FocusRing& ring) {
    ImGuiIO& io = ImGui::GetIO();
    if (const std::optional<Point> aim = ring.pointer()) {
        io.MousePos = in_points(aim, 1);
    } else if (std::ranges::none_of(imgui_queue(), [](const ImGuiInputEvent& event) {
                   return event.Type == ImGuiInputEventType_MousePos;
               })) {
        // The ring may have gone, or the scale changed under a pointer at rest.
        io.MousePos = in_points(pointer_, to_points_);
    }
    if (std::exchange(ring_pressing_, ring.pressing()) != ring.pressing()) io.MouseDown[0] = ring.pressing();
}

/// How much of its queue ImGui may take. A shortcut ends the frame's share, since it may change what the next key
/// means.
int Input::events_for_frame(const FocusRing& ring) {
    const bool opening = std::exchange(frames_to_wait_, std::max(frames_to_wait_ - 1, 0)) > 0;
    if (opening || ring.busy()) return 0;
    const ImVector<ImGuiInputEvent>& queue = imgui_queue();
    const bool typing = ImGui::GetCurrentContext()->WantTextInputNextFrame == 1;
    for (int at = 0; at < queue.Size; ++at) {
        const bool text = typing && queue[at].Type == ImGuiInputEventType_Text;
        if (!text && meanings_.contains(queue[at].EventId)) return at + 1;
        // A key must find the pointer's work done.
        if (queue[at].Type == ImGuiInputEventType_MouseButton) return at + 1;
    }
    return queue.Size;
}

void Input::take_key(Ui& ui, const KeyPress& press) {
    const bool typing = ImGui::GetIO().WantTextInput;
    if (!typing || works_while_typing(press.key)) ui.keys.push_back(press);
    // Escape leaves the box. A dialog may want to close as well.
    if (typing && press.key == "escape") ui.keys.push_back({"text-escape"});
    if (press.key == "enter" || (!typing && press.key.size() == 1)) frames_to_wait_ = frames_to_open_a_box;
}

void Input::start_frame(Ui& ui, FocusRing& ring, float to_points) {
    to_points_ = to_points;
    exposed_ = false;
    ui.dropped = std::exchange(dropped_, {});
    stand_in_for_pointer(ring);

    ImVector<ImGuiInputEvent>& queue = imgui_queue();
    const int share = events_for_frame(ring);
    const std::vector<ImGuiInputEvent> later(queue.begin() + share, queue.end());
    queue.shrink(share);
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : later) queue.push_back(event);

    for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
        if (event.Type == ImGuiInputEventType_MousePos || event.Type == ImGuiInputEventType_MouseButton) ring.hide();
        if (const auto meaning = meanings_.extract(event.EventId)) take_key(ui, meaning.mapped());
    }
}

}  // namespace blockscope
