#include "app/ui/pages/present/presenter.h"

#include <fmt/core.h>

#include <utility>

#include "app/session/runs/stepping.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/frame/panel_layout.h"
#include "app/ui/frame/title_row.h"
#include "app/ui/pages/present/presenter_view.h"
#include "app/ui/pages/present/slides.h"
#include "app/ui/widgets/overlay.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr std::size_t max_presented = 2;

/// Puts a panel first or second. An empty `id`, or the one that is second already, leaves the first alone.
void present_panel(Ui& ui, const Page& page, std::size_t place, const std::string& id) {
    std::vector<std::string> ids = presented_panels(ui.scene(), page);
    ids.resize(max_presented);
    ids[place] = place == 1 && ids[1] == id ? "" : id;
    if (ids[1].empty() || ids[1] == ids[0]) ids.pop_back();
    ui.apply({setting::presented.to(joined(ids, ",")), setting::maximised.reset()});
}

void draw_panel_choice(Ui& ui, Rect& row, const Page& page, const PanelLayout& panels) {
    const auto title_of = [&](const std::string& id) {
        const Panel* panel = panels.find(id);
        return id.empty() ? "No second panel" : panel != nullptr ? panel->title : id;
    };
    std::vector<std::string> shown = presented_panels(ui.scene(), page);
    shown.resize(max_presented);
    std::vector<std::string> ids = page.panels();
    const float room = (row.w - 110) / max_presented;
    for (std::size_t place = 0; place < max_presented; ++place) {
        if (place == 1) ids.insert(ids.begin(), "");
        std::vector<std::string> titles(ids.size());
        std::transform(ids.begin(), ids.end(), titles.begin(), title_of);
        const std::string title = title_of(shown[place]);
        const float width = std::min(button_width(title) + control_height, room);
        place_at(row.cut_left(width, 6));
        if (const auto chosen =
                dropdown(ui, place == 0 ? "first panel" : "second panel", title, titles,
                         place == 0 ? "The panel on show. (1 to 9)" : "A panel beside it. (Shift + 1 to 9)", width))
            present_panel(ui, page, place, ids[*chosen]);
    }
}

}  // namespace

std::vector<std::string> presented_panels(const Scene& scene, const Page& page) {
    if (scene.has(setting::maximised)) return {scene.get(setting::maximised)};
    const std::vector<std::string> known = page.panels();
    std::vector<std::string> ids;
    for (const std::string_view id : split(scene.get(setting::presented), ", ")) {
        if (ids.size() < max_presented && std::find(known.begin(), known.end(), id) != known.end())
            ids.emplace_back(id);
    }
    if (!ids.empty()) return ids;
    const auto widest = std::max_element(page.columns.begin(), page.columns.end(),
                                         [](const auto& a, const auto& b) { return a.share < b.share; });
    return {std::max_element(widest->slots.begin(), widest->slots.end(), [](const auto& a, const auto& b) {
                return a.share < b.share;
            })->panel};
}

std::vector<std::vector<std::string>> presented_columns(const std::vector<std::vector<std::string>>& staged,
                                                        float width) {
    std::vector<std::string> ids;
    for (const std::vector<std::string>& column : staged) {
        for (const std::string& id : column) {
            if (ids.size() < max_presented) ids.push_back(id);
        }
    }
    constexpr float room_for_two = 680;
    if (ids.size() == max_presented && width >= room_for_two) return {{ids[0]}, {ids[1]}};
    return {ids};
}

Presenter::Presenter() = default;
Presenter::~Presenter() = default;

float Presenter::scale_for(Point pixels) {
    constexpr Point min_points{720, 540};
    return std::min(pixels.x / min_points.x, pixels.y / min_points.y);
}

void Presenter::start(Session& session) {
    if (active()) return;
    Scene scene = session.scene();
    for (const Setting& setting : all_settings()) {
        if (setting.group == Group::Appearance) scene.set({setting.key, ""});
    }
    const auto same = [&](const Setting& setting) { return scene.text(setting) == before_.text(setting); };
    if (scene.is(setting::page, "lessons") && same(setting::course) && same(setting::lesson) &&
        same(setting::lesson_step))
        session.apply(resume_);
    before_ = scene;
    slides_ = std::make_unique<Slides>();
}

void Presenter::start(Session& session, const MistakeSlide& slide) {
    start(session);
    slides_ = std::make_unique<Slides>(slide);
}

void Presenter::stop(Session& session) {
    if (!active()) return;
    resume_.clear();
    if (slides_->shows_mistake()) session.open(before_);
    if (session.scene().is(setting::page, "lessons")) {
        if (session.scene().is(setting::lesson, before_.get(setting::lesson)))
            resume_ = {setting::lesson_step.to(session.scene().get(setting::lesson_step))};
        session.open(before_);
    }
    view.reset();
    slides_.reset();
    blank_ = spotlight_ = false;
    view_chosen_.reset();
    started_.reset();
}

bool Presenter::wants_view() const {
    return active() && slides_->lesson() != nullptr && !slides_->shows_mistake() &&
           view_chosen_.value_or(has_spare_monitor_);
}

void Presenter::note_spare_monitor(bool is_there) {
    // The one monitor that is left may be the projector.
    if (std::exchange(has_spare_monitor_, is_there) != is_there) view_chosen_.reset();
}

void Presenter::follow_view(Ui& ui) {
    using Button = PresenterView::Button;
    const std::optional<Button> clicked = view ? view->take_click(ui) : std::nullopt;
    if (!clicked) return;
    if (clicked == Button::Close) return close_view();
    // Like a key, any button first brings a blank screen back.
    if (std::exchange(blank_, false)) return;
    if (clicked == Button::Blank) {
        blank_ = true;
    } else {
        turn(ui, clicked == Button::Next);
    }
}

void Presenter::follow_blank(Ui& ui) {
    if (blank_ && (ui.swallow_keys() || ImGui::IsMouseClicked(0))) blank_ = false;
}

void Presenter::turn(Ui& ui, bool forward) {
    if (slides_->lesson() != nullptr) return forward ? slides_->forward(ui) : slides_->back(ui);
    ui.later([forward](Session& session) {
        const View shown = session.view();
        const Index steps = std::ssize(shown.graph().steps);
        // A run opens at its end, so the first click starts it from the top.
        session.apply(forward && shown.focus.step + 1 == steps
                          ? move_to(shown, steps_in(shown.graph(), shown.call().nodes).first)
                          : step_by(shown, Stride::Op, forward));
    });
}

/// Each with its key; a capital is typed with Shift.
std::vector<std::pair<std::string, Offer>> Presenter::commands() {
    std::vector<std::pair<std::string, Offer>> all{
        {"b", {"Blank the screen", "B", [this](Ui&) { blank_ = true; }}},
        {"o", {"Pointer spotlight", "O", [this](Ui&) { spotlight_ = !spotlight_; }}},
        {"", {"High contrast", "C", toggle_contrast}},
    };
    if (slides_->lesson() != nullptr && !slides_->shows_mistake()) {
        all.push_back({"N",
                       {wants_view() ? "Close the presenter's view" : "Presenter's view, with your notes", "Shift + N",
                        [this](Ui& ui) {
                            view_chosen_ = !wants_view();
                            ui.wake_in(0);
                        }}});
    }
    for (std::size_t i = 0; i < monitors.size(); ++i) {
        if (i == monitor) continue;
        const bool next = i == (monitor + 1) % monitors.size();
        all.push_back({next ? "m" : "",
                       {fmt::format("Move to monitor {}: {}", i + 1, monitors[i]), next ? "M" : "",
                        [i](Ui& ui) { ui.apply({setting::monitor.to(i + 1)}); }}});
    }
    return all;
}

void Presenter::update(Ui& ui, const Page& page) {
    if (!started_) started_ = ui.now;
    slides_->follow(ui);
    follow_view(ui);
    // The shell opens and closes the view's window before a frame.
    if (wants_view() != (view != nullptr)) ui.wake_in(0);
    if (slides_->lesson() == nullptr) {
        const std::vector<std::string> ids = page.panels();
        for (std::size_t i = 0; i < ids.size(); ++i) {
            for (const bool second : {false, true}) {
                if (ui.pressed(std::to_string(i + 1), false, second)) present_panel(ui, page, second ? 1 : 0, ids[i]);
            }
        }
        ui.staging.panels.emplace();
        for (const std::string& id : presented_panels(ui.scene(), page)) ui.staging.panels->push_back({id});
        ui.staging.controls = {"block", "loops", "heads", "prompt"};
        if (page.steps) ui.staging.controls->emplace_back("transport");
    }
    // Some clickers send arrows, and a full stop to blank.
    const bool arrows = !ui.shows_transport();
    if (ui.pressed("page-down") || (arrows && (ui.pressed("right") || ui.pressed("space")))) turn(ui, true);
    if (ui.pressed("page-up") || (arrows && ui.pressed("left"))) turn(ui, false);
    blank_ = blank_ || ui.pressed(".");
    for (const auto& [key, offer] : commands()) {
        if (ui.pressed(lower_case(key), false, key != lower_case(key))) offer.take(ui);
    }
}

void Presenter::draw_menu(Ui& ui, bool& help_open) {
    if (!ImGui::BeginPopup("presenting")) return;
    const auto item = [&](const std::string& label, const std::string& keys) {
        const bool chosen = ImGui::MenuItem(label.c_str(), keys.c_str());
        describe_item(ui, "Menu: " + label);
        return chosen;
    };
    for (const auto& [key, offer] : commands()) {
        if (item(offer.label, offer.tip)) offer.take(ui);
    }
    if (item("All keys", "?")) help_open = true;
    if (item("Stop presenting", "Esc")) ui.later([this](Session& session) { stop(session); });
    ImGui::EndPopup();
}

void Presenter::draw_title(Ui& ui, Rect row, const Page& page, bool& help_open, const PanelLayout& panels) {
    const Lesson* lesson = slides_->lesson();
    Canvas canvas = ui.canvas(row);
    const Rect menu = row.cut_right(button_width("Menu"), 4);
    if (lesson == nullptr) {
        draw_panel_choice(ui, row, page, panels);
        draw_provenance(ui, canvas, row);
    } else {
        const Rect onward = row.cut_right(62, 2);
        const Rect backward = row.cut_right(control_height, 6);
        const std::string count = fmt::format("{} of {}", slides_->index() + 1, lesson->steps.size());
        const TextStyle quiet = canvas.note().sized(14);
        canvas.text(row.cut_right(canvas.width(count, quiet) + 1, 10), count, quiet);
        const std::string& title = lesson->steps[slides_->index()].title;
        TextStyle style = canvas.body().sized(22).bold();
        style.size *= std::clamp((row.w - 2) / std::max(canvas.width(title, style), 1.0F), 0.7F, 1.0F);
        row.cut_left(canvas.text(row, title, style), 10);
        if (!ui.staging.plain || !provenance_of(ui.view().run).as_trained) draw_provenance(ui, canvas, row);

        place_at(backward);
        if (button(ui, "←##slide back", "(Page Up)", Emphasis::Quiet)) turn(ui, false);
        place_at(onward);
        const bool held = slides_->holds_back();
        const bool ended = !held && slides_->is_last();
        if (button(ui, held ? "Reveal" : "Next##slide next", "(Page Down)",
                   held    ? Emphasis::Strong
                   : ended ? Emphasis::Disabled
                           : Emphasis::Plain,
                   onward.w))
            turn(ui, true);
    }
    show_canvas(ui, "title", canvas);
    place_at(menu);
    if (button(ui, "Menu", "Blank, spotlight, presenter's view, monitors. Esc stops presenting.", Emphasis::Quiet))
        ImGui::OpenPopup("presenting");
    ImGui::SetNextWindowPos({menu.right(), menu.bottom() + 2}, ImGuiCond_Always, {1, 0});
    draw_menu(ui, help_open);
}

std::vector<std::vector<std::string>> Presenter::cut_words(Ui& ui, Rect& area) {
    if (slides_->lesson() != nullptr) slides_->cut_words(ui, area);
    return presented_columns(ui.staging.panels.value(), area.w);
}

void Presenter::draw_overlays(Ui& ui, Rect area) {
    if (view && slides_->lesson() != nullptr) {
        const ImVec2 slide = ImGui::GetIO().DisplaySize;
        view->update(ui, *slides_, {{slide.x, slide.y}, ui.now - started_.value_or(ui.now), blank_, awaited_work});
    }
    if (spotlight_ && !blank_) draw_pointer_spotlight(ui);
    if (spotlight_ || blank_) ui.tip.clear();
    if (!blank_) return;
    // A window of its own takes the click that ends it.
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowFocus();
    ImGui::Begin("##blank", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::End();
    ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize, IM_COL32_BLACK);
    ImGui::SetMouseCursor(ImGuiMouseCursor_None);
    if (ui.lists_controls) ui.controls.push_back({"blank", area});
}

}  // namespace blockscope
