#include "app/ui/pages/compare/cell_editor.h"

#include <fmt/core.h>
#include <imgui.h>

#include <cmath>

#include "app/draw/text/chips.h"
#include "app/session/compare/interventions.h"
#include "app/session/runs/number_text.h"
#include "app/ui/frame/errands.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr double largest_edit = 1e30;

std::vector<Chip> edit_chips(const View& view) {
    const CellRef& cell = view.focus.trail.back();
    const float value = view.value(cell);
    const auto times = [&](float factor) {
        return value != 0 && std::abs(value * factor) < largest_edit ? edit_inspected(view, value * factor) : Changes{};
    };
    return {{"Zero", value == 0 ? Changes{} : edit_inspected(view, 0.0F), false, "Sets this number to 0."},
            {"Double", times(2), false, "Multiplies this number by 2."},
            {"Negate", times(-1), false, "Gives this number the other sign."},
            {"Restore", is_edited(view.run, cell) ? edit_inspected(view, std::nullopt) : Changes{}, false,
             "Takes back the edit of this number."}};
}

}  // namespace

void CellEditor::submit(Ui& ui) const {
    const std::optional<double> number = parse_real(typed_);
    if (number && std::abs(*number) < largest_edit)
        return ui.apply(edit_inspected(ui.view(), static_cast<float>(*number)));
    report_later(ui, fmt::format("\"{}\" cannot be used: type a number such as 0.5 or -2, smaller than 1e30.",
                                 excerpt(typed_, 60)));
}

void CellEditor::draw(Ui& ui, Rect row) {
    const View view = ui.view();
    const CellRef& cell = view.focus.trail.back();
    Canvas canvas = ui.canvas(row);
    if (const std::string reason = why_not_editable(view.run, cell); !reason.empty()) {
        canvas.text(row, reason, canvas.note());
        return show_canvas(ui, "edit", canvas);
    }
    const std::vector<Chip> chips = edit_chips(view);
    row.cut_left(canvas.text(row, "Set to", canvas.note()), 6);
    const Rect box = row.cut_left(std::clamp(row.w - chips_width(canvas, chips) - 8, 50.0F, 100.0F), 8);
    cut_chips(canvas, row, chips);
    show_canvas(ui, "edit", canvas);

    if (!typing_) typed_ = number_text(view.value(cell));
    place_at(box);
    ImGui::SetNextItemWidth(box.w);
    if (value_box(ui, "cell value", typed_, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue))
        submit(ui);
    typing_ = ImGui::IsItemActive();
    describe_item(ui, "cell value", "Type a number and press Enter. All that depends on it is computed again.");
}

}  // namespace blockscope
