#include "app/ui/widgets/overlay.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>
#include <numbers>

namespace blockscope {

void paint_overlay(Ui& ui, const char* id, const std::function<void(Canvas&)>& draw) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    ImGui::PushClipRect({0, 0}, size, false);
    Canvas canvas = ui.canvas({0, 0, size.x, size.y});
    draw(canvas);
    ui.painter.paint(canvas.drawing);
    ImGui::PopClipRect();
    ImGui::End();
}

void draw_pointer_spotlight(Ui& ui) {
    constexpr int sides = 96;
    constexpr float radius = 80;
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const ImVec2 centre = ImGui::IsMousePosValid() ? ImGui::GetIO().MousePos : ImVec2(size.x / 2, size.y / 2);
    const auto at = [&](int side, float distance) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side % sides) / sides;
        return Point{centre.x + distance * std::cos(angle), centre.y + distance * std::sin(angle)};
    };
    paint_overlay(ui, "##pointer spotlight", [&](Canvas& canvas) {
        // Smoothed edges would show as seams between the sectors.
        ImGui::GetWindowDrawList()->Flags &= ~ImDrawListFlags_AntiAliasedFill;
        const float far = size.x + size.y;
        for (int side = 0; side < sides; ++side)
            canvas.polygon({at(side, radius), at(side, far), at(side + 1, far), at(side + 1, radius)}, {0, 0, 0, 140});
        canvas.outline({centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}, canvas.palette.ink, 2, radius);
    });
}

}  // namespace blockscope
