#include "app/ui/pages/classroom/class_rows.h"

#include <imgui.h>

#include <array>

#include "app/ui/widgets/text_box.h"

namespace blockscope {

bool text_row(Ui& ui, Rect row, const std::string& name, const char* hint, std::string& text, std::string_view tip) {
    place_at(row);
    ImGui::SetNextItemWidth(row.w);
    const bool entered = text_box(ui, name, hint, text, ImGuiInputTextFlags_EnterReturnsTrue);
    describe_item(ui, name, tip);
    return entered;
}

bool row_button(Ui& ui, Canvas& canvas, Rect row, const std::string& name, std::string_view tip) {
    ImGui::SetCursorScreenPos({row.x, row.y});
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {std::max(row.w, 1.0F), row.h});
    describe_item(ui, name, tip);
    if (ImGui::IsItemHovered()) canvas.fill(row.inset(-3, 0), canvas.palette.well, 4);
    return clicked;
}

bool tick_box(Ui& ui, Canvas& canvas, Rect& row, const std::string& name, bool ticked, std::string_view tip) {
    const bool clicked = row_button(ui, canvas, row, name, tip);
    constexpr float side = 16;
    const Rect box = row.cut_left(side, 8).inset(0, (row.h - side) / 2);
    if (ticked) {
        canvas.fill(box, canvas.palette.ink, 4);
        canvas.line({{box.x + 4, box.y + 8.5F}, {box.x + 7, box.y + 11.5F}, {box.x + 12, box.y + 5}},
                    canvas.palette.card, 1.8F);
    } else {
        canvas.outline(box.inset(0.5F), canvas.palette.faint_ink, 1, 4);
    }
    if (clicked) ui.wake_in(0);
    return clicked;
}

void show_scrolling_rows(Ui& ui, const std::string& name, Rect area, const std::function<void(Canvas&, Rect&)>& cut) {
    show_scrolling(ui, name, area, [&](Canvas& canvas, Rect inside) {
        // The height is counted from the cursor, which the widgets move.
        const ImVec2 origin = ImGui::GetCursorScreenPos();
        cut(canvas, inside);
        ImGui::SetCursorScreenPos(origin);
        return inside.y;
    });
}

std::string numbered_title(const Course& course, const Lesson& lesson) {
    return (lesson.number && course.units.empty() ? std::to_string(*lesson.number) + ". " : "") + lesson.title;
}

void cut_subheading(Canvas& canvas, Rect& area, const std::string& text) {
    area.cut_top(6);
    canvas.text(area.cut_top(20, 3), text, canvas.body().sized(13.5F).bold());
}

Colour colour_of_status(const Palette& palette, ExerciseStatus status) {
    return std::array{palette.rule, palette.bad, palette.warning, palette.good}.at(static_cast<std::size_t>(status));
}

void draw_status(Canvas& canvas, Rect box, ExerciseStatus status) {
    constexpr std::array signs{"–", "✗", "h", "✓"};
    const Colour colour = colour_of_status(canvas.palette, status);
    canvas.fill(box, colour, 3);
    canvas.text(box.centre(), signs.at(static_cast<std::size_t>(status)),
                canvas.tick().bold().centred().in(Palette::ink_on(colour)));
}

}  // namespace blockscope
