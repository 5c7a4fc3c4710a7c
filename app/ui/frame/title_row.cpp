#include "app/ui/frame/title_row.h"

#include "app/session/models/start_scene.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float title_gap = 2;

/// A tab. It opens the first of its pages, and the others then stand after the tabs.
struct Section {
    const char* title;
    const char* pages;
};
constexpr std::array<Section, 6> sections{{{"Start", "start"},
                                           {"Learn", "lessons snapshots pytorch check"},
                                           {"Explore", "explore panels why backward"},
                                           {"Experiment", "compare rewire intervene train experiments"},
                                           {"Scale", "hardware cost variants"},
                                           {"Teach", "class"}}};
constexpr float section_rule_room = 17;

std::vector<const Page*> pages_in(const Section& section, const std::vector<Page>& pages) {
    std::vector<const Page*> own;
    for (const std::string_view id : split(section.pages, " "))
        own.push_back(&*std::ranges::find(pages, id, &Page::id));
    return own;
}

/// With the list of pages that holds `current` or, without one, the longest: so the tabs lie alike on every page.
float width_of_tabs(const std::vector<Page>& pages, const Page* current = nullptr) {
    float tabs = 0;
    float longest = 0;
    for (const Section& section : sections) {
        tabs += button_width(section.title) + title_gap;
        float list = section_rule_room;
        for (const Page* page : pages_in(section, pages)) list += button_width(page->title) + title_gap;
        if (current == nullptr || std::ranges::count(pages_in(section, pages), current) > 0)
            longest = std::max(longest, list);
    }
    return tabs + longest;
}

void show_page(Ui& ui, const Page& page, const Page& current) {
    if (&page != &current) ui.apply(current.on_leaving);
    // The loss on the prompt says nothing about a puzzle's model. One of the user's own, or with their changes, stays.
    const std::string& model = ui.scene().get(setting::model);
    const bool swaps =
        (page.id == "backward" || page.id == "rewire") && has_other_task(ui.view().run) &&
        Library::is_built_in(model) &&
        same_computation(ui.scene(),
                         Scene(ui.scene().has(setting::model) ? Changes{setting::model.to(model)} : Changes{}));
    if (page.id == "start" || swaps) ui.apply(changes_to_start(ui.view()));
    ui.apply({setting::page.to(page.id), setting::maximised.reset()});
    if (&page != &current) ui.apply(page.on_entering);
}

void cut_page_tabs(Ui& ui, Canvas& canvas, Rect& row, const std::vector<Page>& pages, const Page& current) {
    std::vector<const Page*> open;
    for (const Section& section : sections) {
        const std::vector<const Page*> own = pages_in(section, pages);
        std::vector<std::string> titles;
        for (const Page* page : own) titles.push_back(page->title);
        const Rect tab = row.cut_left(button_width(section.title), title_gap);
        place_at(tab);
        if (button(ui, std::string(section.title) + "##page " + own.front()->id,
                   own.size() > 1 ? joined(titles, " · ") : own.front()->help, Emphasis::Quiet))
            show_page(ui, *own.front(), current);
        if (std::ranges::count(own, &current) == 0) continue;
        canvas.fill({tab.x + 6, tab.centre().y + 12, tab.w - 12, 2.5F}, canvas.palette.ink, 1);
        open = own;
    }
    if (open.size() < 2) return;
    canvas.fill(row.cut_left(section_rule_room).inset(8, 6), canvas.palette.rule);
    for (const Page* page : open) {
        place_at(row.cut_left(button_width(page->title), title_gap));
        if (button(ui, page->title + (page == open.front() ? "##first page " : "##page ") + page->id, page->help,
                   page == &current ? Emphasis::Strong : Emphasis::Plain))
            show_page(ui, *page, current);
    }
}

void cut_page_list(Ui& ui, Rect& row, const std::vector<Page>& pages, const Page& current) {
    constexpr float width = 140;
    std::vector<const Page*> all;
    for (const Section& section : sections) std::ranges::copy(pages_in(section, pages), std::back_inserter(all));
    std::vector<std::string> titles;
    for (const Page* page : all) titles.push_back(page->title);
    place_at(row.cut_left(width, title_gap));
    if (const auto chosen = dropdown(ui, "pages", current.title, titles, current.help, width))
        show_page(ui, *all[*chosen], current);
}

void draw_file_menu(Ui& ui) {
    if (!begin_menu(ui, "file menu")) return;
    for (const Offer& offer : std::vector(ui.file_menu)) {
        if (ImGui::Selectable(offer.label.c_str())) offer.take(ui);
        describe_item(ui, "File: " + offer.label, offer.tip);
    }
    ImGui::EndPopup();
}

}  // namespace

void draw_provenance(Ui& ui, Canvas& canvas, Rect row) {
    if (!ui.showed_run) return;
    const Provenance provenance = provenance_of(ui.view().run);
    const Colour colour = provenance.as_trained ? canvas.palette.soft_ink : canvas.palette.warning;
    const TextStyle style = canvas.note().in(colour).bold().centred();
    if (canvas.width(provenance.label, style) + 18 > row.w) return;
    const Rect badge = row.cut_right(canvas.width(provenance.label, style) + 18).inset(0, (row.h - 22) / 2);
    canvas.fill(badge, canvas.palette.tint(colour), 11);
    canvas.text(badge, provenance.label, style);
    canvas.tip(badge, provenance.detail);
    if (ui.lists_controls) ui.controls.push_back({"badge: " + provenance.label, badge});
}

void toggle_contrast(Ui& ui) {
    ui.apply({setting::theme.to(ui.scene().is(setting::theme, Theme::Contrast) ? Theme::Light : Theme::Contrast)});
}

bool draw_title_row(Ui& ui, Rect row, const std::vector<Page>& pages, const Page& current, bool& help_open) {
    Canvas canvas = ui.canvas(row);
    const bool dark = ui.scene().is(setting::theme, Theme::Dark);
    const std::string theme = dark ? "Light##Theme" : "Dark##Theme";
    float buttons_width = 0;
    for (const char* label : {"Present", "File", "Undo", "Redo", theme.c_str(), "?"})
        buttons_width += button_width(label) + title_gap;
    // As the row narrows, the link's button goes first, then the name and the badge, and then the tabs become a list.
    const float tabs_width = width_of_tabs(pages);
    constexpr float name_and_badge = 120;
    // A step that hides the model's controls may be asking what is wrong with its wiring.
    const Run& run = ui.view().run;
    const bool as_trained = provenance_of(run).as_trained;
    const bool shows_badge =
        as_trained || ui.shows_control("block") || run.source().origin == NamedModel::Origin::Untrained;
    const float badge_room = shows_badge && !as_trained ? 90 : 0;
    const float link_width = button_width(copy_link_label) + title_gap;
    const float own_width = width_of_tabs(pages, &current);
    const float room = row.w - buttons_width - 8;
    const bool shows_link = room > tabs_width + name_and_badge && room - link_width > own_width + name_and_badge;
    Rect buttons = row.cut_right(buttons_width + (shows_link ? link_width : 0), 8);
    // A warning with no room of its own takes the name's, so that the tabs stay where they are.
    Rect badge_place;
    if (room > tabs_width + name_and_badge) {
        const Rect name = row.cut_left(name_and_badge - 4);
        if (row.w > own_width + (ui.showed_run ? badge_room : 0)) {
            canvas.text(name, "Blockscope", canvas.body().sized(17).bold());
        } else {
            badge_place = {name.x, name.y, name.w - 4, name.h};
        }
    }
    room >= tabs_width + badge_room ? cut_page_tabs(ui, canvas, row, pages, current)
                                    : cut_page_list(ui, row, pages, current);
    if (shows_badge) draw_provenance(ui, canvas, badge_place.w > row.w ? badge_place : row);
    show_canvas(ui, "title", canvas);

    const auto next = [&](const std::string& label, std::string_view tip, bool possible = true,
                          Emphasis emphasis = Emphasis::Quiet) {
        place_at(buttons.cut_left(button_width(label), title_gap));
        ImGui::BeginDisabled(!possible);
        const bool clicked = button(ui, label, tip, emphasis);
        ImGui::EndDisabled();
        return clicked;
    };
    const bool present =
        next("Present", "Full screen, in large type: the open lesson, or this scene. (F5)", true, Emphasis::Plain);
    for (const Offer& offer : std::vector(ui.file_menu)) {
        if (shows_link && offer.label == copy_link_label && next(offer.label, offer.tip)) offer.take(ui);
    }
    if (next("File", "Open, save and export")) ImGui::OpenPopup("file menu");
    draw_file_menu(ui);
    if (next("Undo", "Takes back the last change to the model or prompt. (Ctrl+Z)", ui.session.can_undo()))
        ui.later([](Session& session) { session.undo(); });
    if (next("Redo", "(Ctrl+Y)", ui.session.can_redo())) ui.later([](Session& session) { session.redo(); });
    if (next(theme, "Switches between the light and dark themes. C gives high contrast."))
        ui.apply({setting::theme.to(dark ? Theme::Light : Theme::Dark)});
    if (next("?##Help", "The keyboard shortcuts (?)")) help_open = !help_open;
    return present;
}

}  // namespace blockscope
