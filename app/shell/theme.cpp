#include "app/shell/theme.h"

#include <imgui.h>

#include "app/shell/imgui_versions.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// ImGui measures a font by its line; this is about 13.2 points to the em.
constexpr float widget_line = 16;

ImFont* add_font(std::string_view name, float scale, const ImWchar* ranges, bool merge) {
    const std::string_view bytes = find_asset(embedded_fonts(), name);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.MergeMode = merge;
    config.OversampleH = scale < 1.5F ? 2 : 1;
    config.RasterizerMultiply = 1.15F;
    // ImGui takes a pointer to mutable bytes, and only reads them.
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()),
                                                      widget_line * scale, &config, ranges);
}

}  // namespace

ImFont* load_widget_fonts(float scale) {
    // Latin, Greek and Cyrillic, then punctuation, arrows and the signs of arithmetic.
    static constexpr std::array<ImWchar, 15> letters{0x20,   0x24F,  0x370,  0x4FF,  0x1D40, 0x1D40, 0x2009, 0x209F,
                                                     0x2190, 0x21E5, 0x2211, 0x2265, 0xFFFD, 0xFFFD, 0};
    static constexpr std::array<ImWchar, 13> signs{0x1D40, 0x1D40, 0x21B5, 0x21E5, 0x2423, 0x2423, 0x25B2,
                                                   0x25CF, 0x2713, 0x2717, 0xFFFD, 0xFFFD, 0};
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    ImFont* bold = nullptr;
    for (const std::string_view name : {"regular", "bold"}) {
        bold = add_font(name, scale, letters.data(), false);
        add_font("fallback", scale, signs.data(), true);
    }
    any_imgui::upload_fonts(scale);
    return bold;
}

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
    any_imgui::set_accent_colours(to_imgui(palette.attention));
}

}  // namespace blockscope
