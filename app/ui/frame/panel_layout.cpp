#include "app/ui/frame/panel_layout.h"

#include <cmath>

#include "app/session/settings/view_settings.h"
#include "app/ui/frame/spotlight.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

constexpr float card_gap = 8;
/// What a column and a card need on average; with less, the page becomes tabs.
constexpr Point min_card{385, 235};

std::vector<PageColumn> even_columns(std::vector<std::vector<std::string>> panels) {
    std::erase(panels, std::vector<std::string>{});
    std::vector<PageColumn> columns;
    for (const std::vector<std::string>& ids : panels) {
        PageColumn& column = columns.emplace_back(PageColumn{1 / static_cast<float>(panels.size())});
        float total = 0;
        // The inspector is a few lines of text, and the others are pictures.
        for (const std::string& id : ids)
            total += column.slots.emplace_back(PageColumn::Slot{id, id == "inspector" ? 0.45F : 1}).share;
        for (PageColumn::Slot& slot : column.slots) slot.share /= total;
    }
    return columns;
}

const char* panel_of_step(const Node& step) {
    if (step.part == Part::CacheWrite || step.part == Part::CacheKeep) return "cache";
    if (step.role == Role::Output || step.part == Part::Tokens) return "output";
    return step.branch == Role::Attention && step.part != Part::ResidualAdd ? "heads" : "residual";
}

/// A gap that moves room from one neighbour to the other when dragged.
void drag_gap(Ui& ui, const std::string& name, Rect gap, bool sideways, float extent, float& before, float& after) {
    ImGui::SetCursorScreenPos({gap.x, gap.y});
    ImGui::InvisibleButton(name.c_str(), {gap.w, gap.h});
    describe_item(ui, name);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive())
        ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    if (!ImGui::IsItemActive()) return;
    const float min = (sideways ? 300 : 120) / extent;
    const float moved =
        (sideways ? ImGui::GetIO().MousePos.x - gap.centre().x : ImGui::GetIO().MousePos.y - gap.centre().y) / extent;
    const float shift = std::clamp(moved, std::min(0.0F, min - before), std::max(0.0F, after - min));
    before += shift;
    after -= shift;
}

void draw_maximise_icon(Canvas& canvas, Rect box, bool maximised) {
    const Point middle = box.centre();
    for (const float side : {-1.0F, 1.0F}) {
        const Point inner{middle.x + side * 1.5F, middle.y - side * 1.5F};
        const Point outer{middle.x + side * 6, middle.y - side * 6};
        const Point tip = maximised ? inner : outer;
        const float arm = maximised ? side * 4 : -side * 4;
        canvas.line({inner, outer}, canvas.palette.soft_ink, 1.3F);
        canvas.line({{tip.x + arm, tip.y}, tip, {tip.x, tip.y - arm}}, canvas.palette.soft_ink, 1.3F);
    }
}

}  // namespace

float lesson_card_width(float window) {
    return std::round(std::clamp(window * 0.33F, 350.0F, 520.0F));
}

Panel* PanelLayout::find(std::string_view id) const {
    // A panel with no id only works in the background.
    if (id.empty()) return nullptr;
    const auto found =
        std::find_if(panels_.rbegin(), panels_.rend(), [&](const auto& panel) { return panel->id == id; });
    return found == panels_.rend() ? nullptr : found->get();
}

void PanelLayout::update(Ui& ui, std::string_view except) {
    for (const auto& panel : panels_) {
        if (except.empty() || panel->id != except) panel->update(ui);
    }
}

void PanelLayout::draw_presented(Ui& ui, std::vector<std::vector<std::string>> columns, Rect area) {
    const auto unfit = [&](const std::string& id) { return find(id) == nullptr || id == "lesson" || id == "glossary"; };
    if (const std::string& alone = ui.scene().get(setting::maximised); !alone.empty() && !unfit(alone))
        return draw_card(ui, *find(alone), area, true);
    for (std::vector<std::string>& ids : columns) std::erase_if(ids, unfit);
    Page page{.columns = even_columns(std::move(columns))};
    draw_columns(ui, page, area);
}

void PanelLayout::draw(Ui& ui, Page& page, Rect area) {
    const std::vector<std::string> ids = page.panels();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (ui.pressed(std::to_string(i + 1)))
            ui.apply({setting::maximised.to(ui.scene().is(setting::maximised, ids[i]) ? "" : ids[i])});
    }
    if (page.layout == Page::Layout::Calm && find(ui.scene().get(setting::maximised)) == nullptr &&
        area.w >= 2 * min_card.x)
        return draw_calm(ui, area);
    std::size_t tallest = 0;
    for (const PageColumn& column : page.columns) tallest = std::max(tallest, column.slots.size());
    const bool cramped = area.w < min_card.x * static_cast<float>(page.columns.size()) ||
                         area.h < min_card.y * static_cast<float>(tallest);
    if (page.layout == Page::Layout::Tabs || (ids.size() > 1 && cramped)) {
        if (page.layout != Page::Layout::Tabs) cut_tabs(ui, page, area);
        return draw_card(ui, panel_of_open_tab(ui.scene(), page), area, false);
    }
    if (Panel* alone = find(ui.scene().get(setting::maximised))) return draw_card(ui, *alone, area, true);
    draw_columns(ui, page, area);
}

void PanelLayout::draw_calm(Ui& ui, Rect area) {
    const View view = ui.view();
    std::vector<PageColumn::Slot>& left = calm_.columns[0].slots;
    if (view.scene.has(setting::cell) != (left.size() > 1))
        left = left.size() > 1 ? std::vector<PageColumn::Slot>{{"dataflow"}}
                               : std::vector<PageColumn::Slot>{{"dataflow", 0.66F}, {"inspector", 0.34F}};
    // A click on a cell may move the cursor, and the panel that was clicked must stay.
    if (!view.scene.has(setting::cell) || ui.is_first_frame)
        calm_.columns[1].slots[0].panel = panel_of_step(view.cursor());
    draw_columns(ui, calm_, area);
}

Page* PanelLayout::cut_lesson(Ui& ui, const Page& page, Rect& window) {
    Panel& lesson = *find(page.columns[0].slots[0].panel);
    if (ui.staging.panels != staged_ids_) {
        staged_ids_ = ui.staging.panels.value_or(staged_ids_);
        std::vector<std::vector<std::string>> known = staged_ids_;
        for (std::vector<std::string>& ids : known)
            std::erase_if(ids, [&](const std::string& id) { return find(id) == nullptr || id == lesson.id; });
        staged_.columns = even_columns(known);
    }
    // With no panels the card grows to the right, and its buttons stay where they were.
    const bool alone = staged_.columns.empty();
    constexpr float widest_text = 760;
    const float width = lesson_card_width(window.w);
    window.cut_left(card_gap);
    draw_card(ui, lesson,
              window.cut_left(alone ? std::max(width, std::min(widest_text, window.w - card_gap)) : width).inset(0, 6),
              false);
    return alone ? nullptr : &staged_;
}

void PanelLayout::draw_columns(Ui& ui, Page& page, Rect area) {
    const bool several = page.panels().size() > 1;
    const float width = area.w - card_gap * static_cast<float>(page.columns.size() - 1);
    for (std::size_t c = 0; c < page.columns.size(); ++c) {
        std::vector<PageColumn::Slot>& slots = page.columns[c].slots;
        Rect column = area.cut_left(std::round(width * page.columns[c].share));
        if (c + 1 < page.columns.size()) {
            drag_gap(ui, "gap right of " + slots[0].panel, area.cut_left(card_gap), true, width, page.columns[c].share,
                     page.columns[c + 1].share);
        }
        const float height = column.h - card_gap * static_cast<float>(slots.size() - 1);
        for (std::size_t s = 0; s < slots.size(); ++s) {
            draw_card(ui, *find(slots[s].panel), column.cut_top(std::round(height * slots[s].share)), several);
            if (s + 1 < slots.size())
                drag_gap(ui, "gap below " + slots[s].panel, column.cut_top(card_gap), false, height, slots[s].share,
                         slots[s + 1].share);
        }
    }
}

Panel& PanelLayout::panel_of_open_tab(const Scene& scene, const Page& page) const {
    Panel* shown = find(scene.get(setting::maximised));
    return shown != nullptr
               ? *shown
               : *find(std::ranges::max_element(page.columns, {}, &PageColumn::share)->slots.front().panel);
}

void PanelLayout::cut_tabs(Ui& ui, const Page& page, Rect& area) {
    const Panel* shown = &panel_of_open_tab(ui.scene(), page);
    Rect row{};
    for (const std::string& id : page.panels()) {
        const Panel& panel = *find(id);
        std::string label = panel.title.size() > 16 ? id : panel.title;
        label[0] = static_cast<char>(std::toupper(label[0]));
        if (button_width(label) > row.w) row = area.cut_top(control_height, 6);
        place_at(row.cut_left(button_width(label), 4));
        if (button(ui, label.append("##tab ").append(id), panel.help,
                   &panel == shown ? Emphasis::Strong : Emphasis::Plain))
            ui.apply({setting::maximised.to(id)});
    }
}

void PanelLayout::draw_card(Ui& ui, Panel& panel, Rect card, bool can_maximise) {
    ui.shows_run = ui.shows_run || panel.shows_run;
    if (!panel.has_card) return panel.draw(ui, card);
    Canvas canvas = ui.canvas(card.inset(-2));
    canvas.fill(card, canvas.palette.card, 8);
    canvas.outline(card, canvas.palette.rule, 1, 8);
    if (ui.staging.spotlit_panel == panel.id) draw_spotlight_ring(canvas, card.inset(1), 8);
    Rect inside = card.inset(12, 7);
    Rect header = inside.cut_top(22, 4);
    if (can_maximise && !ui.scene().get(setting::embed)) {
        const bool maximised = ui.scene().is(setting::maximised, panel.id);
        const Rect box = header.cut_right(20, 6);
        draw_maximise_icon(canvas, box, maximised);
        canvas.hit(box, Hit{{setting::maximised.to(maximised ? "" : panel.id)},
                            maximised ? "Back to all panels (Esc)" : "Fill the page with this panel"});
    }
    canvas.tip(header.cut_left(canvas.text(header, panel.title, canvas.body().sized(14.5F).bold()), 12), panel.help);
    if (!ui.staging.plain || panel.id == "lesson") canvas.text(header, panel.subtitle(ui), canvas.note().right());
    show_canvas(ui, panel.id, canvas);
    // A listing's lines name ops too, but show none.
    panel.id == "lesson" ? panel.draw(ui, inside) : draw_with_spotlight(ui, panel, inside);
}

}  // namespace blockscope
