#include "app/shell/theme.h"

#include <imgui.h>

#include "app/ui/widgets/widgets.h"

namespace blockscope {

void apply_theme(const Palette& palette) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {10, (control_height - widget_line) / 2};
    style.ItemSpacing = {8, 5};
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = 6;
    style.WindowBorderSize = style.PopupBorderSize = style.FrameBorderSize = 1;
    style.ScrollbarSize = 9;
    style.DisabledAlpha = 0.4F;
    style.AntiAliasedLinesUseTex = false;

    const auto set = [&](Colour colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = to_imgui(colour);
    };
    set(palette.ink,
        {ImGuiCol_Text, ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    set(palette.faint_ink, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(palette.card, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_FrameBg, ImGuiCol_Button});
    set(palette.well, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Header,
                       ImGuiCol_TableHeaderBg});
    set(palette.rule, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered,
                       ImGuiCol_HeaderActive, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(blend(palette.rule, palette.faint_ink, 0.5F), {ImGuiCol_ScrollbarGrab});
    set({palette.attention.r, palette.attention.g, palette.attention.b, 70}, {ImGuiCol_TextSelectedBg});
    set({0, 0, 0, 0}, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow});
    set({0, 0, 0, 90}, {ImGuiCol_ModalWindowDimBg});
    set(palette.attention, {ImGuiCol_NavHighlight});
}

}  // namespace blockscope
