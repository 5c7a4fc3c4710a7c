#include "app/ui/widgets/widgets.h"

#include <cmath>
#include <utility>

#include "app/ui/widgets/focus_ring.h"

namespace blockscope {
namespace {

void list_regions(Ui& ui, const std::string& name, const Drawing& drawing) {
    for (const Drawing::Region& region : drawing.regions) {
        const std::string label = name_of_region(name, region.at(region.rect.centre()));
        if (label.size() > name.size() + 1) ui.controls.push_back({label, region.rect, region.is_cut});
    }
}

/// Whether the pointer is dragging a viewport, or the wheel is zooming one.
bool navigate_viewports(Ui& ui, const Drawing& drawing) {
    const ImGuiIO& io = ImGui::GetIO();
    for (const Drawing::Viewport& viewport : drawing.viewports) {
        const bool dragged =
            ImGui::IsMouseDragging(0) && viewport.rect.contains({io.MouseClickedPos[0].x, io.MouseClickedPos[0].y});
        const bool wheeled = io.MouseWheel != 0 && viewport.rect.contains(pointer_position());
        if (!dragged && !wheeled) continue;
        const Point drag = dragged ? Point{io.MouseDelta.x, io.MouseDelta.y} : Point{};
        if (wheeled || drag != Point{})
            ui.apply(viewport.navigate(pointer_position(), drag, io.MouseWheel), "dragging");
        return true;
    }
    return false;
}

/// Scrolls the current window as little as shows `part`, but only when that has moved: the user may scroll away.
void scroll_to_follow(Ui& ui, Rect part, Rect frame) {
    const float place = part.y + ImGui::GetScrollY() - frame.y + frame.h;
    float* last = ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("followed"));
    if (std::abs(std::exchange(*last, place) - place) < 1) return;
    const float shift = std::min(part.y - frame.y, std::max(0.0F, part.bottom() - frame.bottom()));
    if (shift == 0) return;
    ImGui::SetScrollY(ImGui::GetScrollY() + shift);
    ui.wake_in(0);
}

/// Lifts the current window off the panels behind it.
void draw_window_shadow(Ui& ui) {
    const Rect window{ImGui::GetWindowPos().x, ImGui::GetWindowPos().y, ImGui::GetWindowWidth(),
                      ImGui::GetWindowHeight()};
    constexpr int rings = 6;
    Canvas canvas = ui.canvas(window.inset(-2 * rings));
    for (int ring = 0; ring < rings; ++ring) {
        const auto out = static_cast<float>(ring + 1);
        canvas.outline(window.inset(-out), {0, 0, 0, static_cast<std::uint8_t>((rings - ring) * (rings - ring))}, 1,
                       8 + out);
    }
    ImGui::PushClipRect({0, 0}, ImGui::GetIO().DisplaySize, false);
    ui.painter.paint(canvas.drawing);
    ImGui::PopClipRect();
}

}  // namespace

std::string name_of_region(const std::string& canvas, const Hit& hit) {
    std::string name = canvas + ":";
    if (!hit.link.empty()) name += " " + hit.link;
    for (const Change& change : hit.changes) {
        if (!change.value.empty()) name += " " + change.key + "=" + change.value;
    }
    return name;
}

void place_at(Rect row) {
    ImGui::SetCursorScreenPos({std::round(row.x), std::round(row.centre().y - control_height / 2)});
}

void describe_item(Ui& ui, const std::string& name, std::string_view tip) {
    if (!tip.empty() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive())
        ui.tip = tip;
    if (FocusRing* ring = FocusRing::listening()) ring->add_last_widget(name);
    if (!ui.lists_controls || !ImGui::IsItemVisible()) return;
    const ImVec2 corner = ImGui::GetItemRectMin();
    ui.controls.push_back({name, {corner.x, corner.y, ImGui::GetItemRectSize().x, ImGui::GetItemRectSize().y}});
}

float button_width(const std::string& label) {
    return std::max(control_height,
                    ImGui::CalcTextSize(label.c_str(), nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x);
}

bool button(Ui& ui, const std::string& label, std::string_view tip, Emphasis emphasis, float width) {
    const Palette& palette = ui.palette();
    const bool strong = emphasis == Emphasis::Strong;
    const Colour face = strong ? palette.ink : palette.card;
    ImGui::PushStyleColor(ImGuiCol_Button, to_imgui(face));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, to_imgui(blend(face, palette.faint_ink, 0.2F)));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, to_imgui(blend(face, palette.faint_ink, 0.4F)));
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(strong ? palette.card : palette.ink));
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, strong || emphasis == Emphasis::Quiet ? 0.0F : 1.0F);
    const float size = width > 0 ? width : button_width(label);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    ImGui::BeginDisabled(emphasis == Emphasis::Disabled);
    const bool clicked = ImGui::Button(label.c_str(), {size, control_height});
    const std::size_t hidden = label.rfind('#');
    describe_item(ui, hidden == std::string::npos ? label : label.substr(hidden + 1), tip);
    ImGui::EndDisabled();
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor(4);
    return clicked;
}

bool left_button(Ui& ui, Rect& row, const std::string& label, std::string_view tip, Emphasis emphasis) {
    place_at(row.cut_left(button_width(label), 6));
    return button(ui, label, tip, emphasis);
}

bool right_button(Ui& ui, Rect& row, const std::string& label, std::string_view tip, Emphasis emphasis) {
    place_at(row.cut_right(button_width(label), 6));
    return button(ui, label, tip, emphasis);
}

bool button_in(Ui& ui, Rect box, const std::string& label, std::string_view tip, Emphasis emphasis) {
    place_at(box);
    return button(ui, label, tip, emphasis, box.w);
}

int stepper(Ui& ui, const std::string& label, const std::string& value, std::string_view tip, bool can_lower,
            bool can_raise) {
    const auto step_button = [&](const std::string& sign, bool allowed) {
        return button(ui, sign + "##" + label + " " + sign, tip, allowed ? Emphasis::Plain : Emphasis::Disabled, 26);
    };
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.c_str());
    describe_item(ui, label, tip);
    ImGui::SameLine(0, 6);
    const bool lowered = step_button("−", can_lower);
    ImGui::PushFont(ui.bold_font);
    const float margin = std::max(4.0F, (24 - ImGui::CalcTextSize(value.c_str()).x) / 2);
    ImGui::SameLine(0, margin);
    ImGui::TextUnformatted(value.c_str());
    ImGui::PopFont();
    ImGui::SameLine(0, margin);
    return step_button("+", can_raise) ? 1 : lowered ? -1 : 0;
}

std::optional<std::size_t> dropdown(Ui& ui, const std::string& name, const std::string& current,
                                    const std::vector<std::string>& options, std::string_view tip, float width) {
    std::optional<std::size_t> chosen;
    ImGui::SetNextItemWidth(width);
    if (!ImGui::BeginCombo(("##" + name).c_str(), current.c_str(), ImGuiComboFlags_HeightLarge)) {
        describe_item(ui, name, tip);
        return chosen;
    }
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (ImGui::Selectable(options[i].c_str(), options[i] == current)) chosen = i;
        describe_item(ui, name + ": " + options[i]);
    }
    ImGui::EndCombo();
    return chosen;
}

void heading(Ui& ui, const std::string& text) {
    ImGui::PushFont(ui.bold_font);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopFont();
}

void wrapped_text(const std::string& text, Colour colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(colour));
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void show_canvas(Ui& ui, const std::string& name, const Canvas& canvas) {
    const Drawing& drawing = canvas.drawing;
    ui.painter.paint(drawing);
    if (ui.lists_controls) list_regions(ui, name, drawing);
    for (const std::string& paragraph : drawing.paragraphs) ui.speak(name, paragraph);
    if (FocusRing* ring = FocusRing::listening()) ring->add_regions(name, drawing);
    if (!ImGui::IsWindowHovered() || navigate_viewports(ui, drawing)) return;

    const auto region = std::find_if(drawing.regions.rbegin(), drawing.regions.rend(), [](const Drawing::Region& each) {
        return each.rect.contains(pointer_position());
    });
    if (region == drawing.regions.rend()) return;
    const Hit hit = region->at(pointer_position());
    ui.tip = hit.tip;
    if (hit.is_clickable() || hit.outline.w > 0) {
        Canvas over = ui.canvas(canvas.clip());
        over.outline((hit.outline.w > 0 ? hit.outline : region->rect).inset(-0.5F), ui.palette().faint_ink, 1.5F,
                     hit.outline.w > 0 ? 0 : 4);
        ui.painter.paint(over.drawing);
    }
    if (!hit.is_clickable()) return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const ImVec2 dragged = ImGui::GetMouseDragDelta(0);
    if (!ImGui::IsMouseReleased(0) || dragged.x != 0 || dragged.y != 0) return;
    ui.link_to_open = hit.link;
    if (!hit.changes.empty()) ui.apply(hit.changes);
}

void show_scrolling(Ui& ui, const std::string& name, Rect area, const std::function<float(Canvas&, Rect)>& draw) {
    if (area.w < 40 || area.h < 20) return;
    // The child is a little larger than the area: outlines may reach past it, and the scroll bar lies in the margin.
    const Rect frame{area.x - 4, area.y - 3, area.w + 15, area.h + 6};
    ImGui::SetCursorScreenPos({frame.x, frame.y});
    ImGui::BeginChild(name.c_str(), {frame.w, frame.h}, false, ImGuiWindowFlags_NoBackground);
    Canvas canvas = ui.canvas(frame);
    canvas.plain = ui.staging.plain;
    area.y -= ImGui::GetScrollY();
    const float bottom = draw(canvas, area);
    if (bottom > area.bottom() + 3 || std::ranges::any_of(canvas.drawing.regions, &Drawing::Region::is_cut))
        ui.overflowing.push_back(name);
    show_canvas(ui, name, canvas);
    ImGui::Dummy({1, std::max(0.0F, bottom - area.y) + 4});
    if (canvas.drawing.followed) scroll_to_follow(ui, *canvas.drawing.followed, frame);
    ImGui::EndChild();
}

void begin_card(Ui& ui, const char* id, Point corner, float width, Colour border, bool takes_focus) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    width = std::min(width, window.x - 16);
    ImGui::SetNextWindowPos({std::clamp(corner.x, 8.0F, std::max(8.0F, window.x - width - 8)), corner.y});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(60.0F, window.y - corner.y - 8)});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, to_imgui(ui.palette().card));
    ImGui::PushStyleColor(ImGuiCol_Border, to_imgui(border));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | (takes_focus ? 0 : ImGuiWindowFlags_NoFocusOnAppearing));
    ImGui::PopStyleColor(2);
    draw_window_shadow(ui);
}

bool card_heading(Ui& ui, const std::string& title, const std::string& name, std::string_view close_tip) {
    ImGui::AlignTextToFramePadding();
    heading(ui, title);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - button_width("Close"));
    return !button(ui, "Close##Close " + name, close_tip);
}

bool begin_menu(Ui& ui, const char* id) {
    if (!ImGui::IsPopupOpen(id)) return false;
    // It opens towards the larger part of the window.
    const bool upward = ImGui::GetItemRectMin().y > ImGui::GetIO().DisplaySize.y / 2;
    const Point corner{ImGui::GetItemRectMax().x,
                       upward ? ImGui::GetItemRectMin().y - 2 : ImGui::GetItemRectMax().y + 2};
    ImGui::SetNextWindowPos(to_imgui(corner), ImGuiCond_Always, {1, upward ? 1.0F : 0.0F});
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return false;
    draw_window_shadow(ui);
    return true;
}

bool confirmed(Ui& ui, const std::string& id, const std::string& question, const std::string& yes) {
    if (!begin_menu(ui, id.c_str())) return false;
    ImGui::TextUnformatted(question.c_str());
    const bool agreed = button(ui, yes, {}, Emphasis::Strong);
    ImGui::SameLine();
    if (button(ui, "Keep it") || agreed) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return agreed;
}

}  // namespace blockscope
