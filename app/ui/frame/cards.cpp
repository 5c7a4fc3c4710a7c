#include "app/ui/frame/cards.h"

#include <fmt/core.h>

#include <span>

#include "app/platform/abilities.h"
#include "app/session/settings/settings.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// One with no action is a heading.
struct Shortcut {
    const char* keys;
    const char* action = nullptr;
    bool needs_desktop = false;
};

constexpr std::array<Shortcut, 20> model_shortcuts{{
    {"The cursor"},
    {"Space", "Play or pause"},
    {"←  →", "By op; Shift: block; Ctrl: pass"},
    {"↑  ↓", "By token, decoding at the end"},
    {"Home  End", "First or last step"},
    {"N", "Decode the next token"},
    {"[  ]", "Play slower or faster"},
    {"H  T", "Next head or token; Shift: back"},
    {"Ctrl + F", "Find a token's logit", true},
    {"The model"},
    {"P", "Serial or parallel"},
    {"L  Shift + L", "One loop more or fewer"},
    {"/", "Type a prompt"},
    {"S", "All settings"},
    {"Ctrl + Z  Y", "Undo, redo"},
    {"Files"},
    {"Ctrl + O  S", "Open, save the scene", true},
    {"Ctrl + E  P", "Export, make a worksheet", true},
    {"Ctrl + C  V", "Copy, paste the scene as text"},
    {"Ctrl + D", "Add it to a demonstration", true},
}};

constexpr std::array<Shortcut, 20> window_shortcuts{{
    {"Without a mouse"},
    {"Tab", "Next control; Shift: back"},
    {"F6", "Next panel", true},
    {"Enter", "Press it"},
    {"Arrows", "Move in a matrix or a menu"},
    {"Shift + ↑  ↓", "Scroll its panel"},
    {"Esc", "Close, or go back"},
    {"The view"},
    {"F  +  −", "Fold, zoom the dataflow"},
    {"1 to 9", "Maximise a panel"},
    {"Ctrl + +  −  0", "Larger, smaller, normal size"},
    {"C", "High contrast"},
    {"Presenting"},
    {"F5", "Start or stop", true},
    {"Page ↓  ↑", "Reveal or go on, go back"},
    {"B  or  full stop", "Blank the screen"},
    {"O", "Pointer spotlight"},
    {"Shift + N", "Presenter's view, with notes"},
    {"M", "Next monitor", true},
    {"Shift + 1 to 9", "A second panel"},
}};

void draw_shortcuts(Canvas& canvas, Rect area, std::span<const Shortcut> shortcuts) {
    const float pitch = area.h / static_cast<float>(std::max(model_shortcuts.size(), window_shortcuts.size()));
    for (const Shortcut& shortcut : shortcuts) {
        if (shortcut.needs_desktop && !has_command_keys()) continue;
        Rect row = area.cut_top(pitch);
        if (shortcut.action == nullptr) {
            row.cut_left(canvas.text(row, shortcut.keys, canvas.note().bold()), 8);
            canvas.fill({row.x, row.centre().y, row.w, 1}, canvas.palette.rule);
            continue;
        }
        canvas.text(row.cut_left(96), shortcut.keys, canvas.body().bold());
        canvas.text(row, shortcut.action, canvas.body());
    }
}

}  // namespace

std::string with_usable_keys(std::string tip) {
    for (const std::string_view keys :
         {" (Ctrl+O)", " (Ctrl+S)", " (Ctrl+E)", " (Ctrl+P)", " (Ctrl+D)", " (Ctrl+F)", " (F5)"}) {
        if (tip.ends_with(keys) && !has_command_keys()) tip.resize(tip.size() - keys.size());
    }
    return tip;
}

void draw_problem_card(Ui& ui, const Problem& problem, Point corner) {
    begin_card(ui, "##problem", corner, 480, ui.palette().bad);
    wrapped_text(problem.message, ui.palette().ink);
    ui.speak("problem", problem.message);
    if (!problem.asked.empty())
        wrapped_text(problem.fixes.empty() ? "Nothing was changed." : "Nothing was changed. The nearest that work:",
                     ui.palette().soft_ink);
    for (const Fix& fix : problem.fixes) {
        const std::string label = fmt::format("{} {}##fix {}={}", setting_named(fix.key).label,
                                              fix.value.empty() ? "cleared" : fix.value, fix.key, fix.value);
        if (button(ui, label)) ui.apply(with_fix(problem.asked, fix));
        ImGui::SameLine(0, 6);
    }
    if (button(ui, "Dismiss", "(Esc)", Emphasis::Quiet)) ui.later([](Session& session) { session.dismiss_problem(); });
    ImGui::End();
}

void draw_help_card(Ui& ui, Rect area, bool& open) {
    const float width = std::min(680.0F, area.w - 16);
    const float height = std::clamp(area.h - 130, 330.0F, 440.0F);
    begin_card(ui, "##help", {area.centre().x - width / 2, std::max(8.0F, (area.h - height - 110) / 2)}, width,
               ui.palette().faint_ink, true);
    open = card_heading(ui, "Keys", "help");
    Rect sheet{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y, width - 24, height};
    Canvas canvas = ui.canvas(sheet);
    draw_shortcuts(canvas, sheet.cut_left(sheet.w / 2 - 6, 12), model_shortcuts);
    draw_shortcuts(canvas, sheet, window_shortcuts);
    show_canvas(ui, "keys", canvas);
    ImGui::Dummy({1, height});
    ImGui::Separator();
    wrapped_text(
        "Grey cells are not computed yet, and hatched ones are masked. Click any cell to see its arithmetic. Passes, "
        "layers, heads and tokens count from 1; columns and token ids from 0.",
        ui.palette().soft_ink);
    ImGui::End();
}

}  // namespace blockscope
