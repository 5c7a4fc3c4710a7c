#include "app/ui/frame/workspace.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/session/settings/view_settings.h"
#include "app/ui/frame/cards.h"
#include "app/ui/frame/title_row.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void follow_selection_keys(Ui& ui) {
    const View view = ui.view();
    for (const bool back : {false, true}) {
        const auto next = [&](Index at, Index count) { return (at + (back ? count - 1 : 1)) % count + 1; };
        if (ui.pressed("h", false, back))
            ui.apply({setting::head.to(next(view.focus.head, view.run.spec().heads)), setting::cell.reset()});
        if (ui.pressed("t", false, back))
            ui.apply({setting::token.to(next(view.focus.token, view.call().tokens.end())), setting::cell.reset(),
                      setting::logit.reset()});
    }
    if (ui.pressed("f")) {
        ui.apply({setting::fold.to(ui.scene().is(setting::fold, Fold::Model)   ? Fold::Block
                                   : ui.scene().is(setting::fold, Fold::Block) ? Fold::Ops
                                                                               : Fold::Model),
                  setting::zoom.reset(), setting::pan.reset()});
    }
}

}  // namespace

float Workspace::scale_for(Point pixels, float native_scale) {
    constexpr Point roomy_points{1536, 864};
    const float filling = std::min(pixels.x / roomy_points.x, pixels.y / roomy_points.y);
    return std::max(native_scale, std::min(std::floor(filling * 8) / 8, 1.5F * native_scale));
}

Page& Workspace::current_page(const Scene& scene) {
    const auto found =
        std::find_if(pages_.begin(), pages_.end(), [&](const Page& page) { return scene.is(setting::page, page.id); });
    return found == pages_.end() ? pages_.front() : *found;
}

void Workspace::check_names(const Scene& scene) const {
    std::vector<std::string> ids;
    for (const Page& page : pages_) ids.push_back(page.id);
    if (std::find(ids.begin(), ids.end(), scene.get(setting::page)) == ids.end()) {
        throw InputError(fmt::format("page is \"{}\", but must be {}.", scene.get(setting::page), listed(ids)));
    }
    if (scene.has(setting::maximised) && panels_.find(scene.get(setting::maximised)) == nullptr) {
        throw InputError(fmt::format("maximised is \"{}\", which is not a panel.", scene.get(setting::maximised)));
    }
}

const Page& Workspace::page_of_figures(const Scene& scene) {
    return scene.is(setting::page, "lessons") ? pages_.front() : current_page(scene);
}

void Workspace::cut_bars(Ui& ui, Rect& window) {
    const bool with_model_bar =
        std::ranges::any_of(std::array{"model", "block", "loops", "heads", "settings", "prompt"},
                            [&](const char* control) { return ui.shows_control(control); });
    Rect bars = window.cut_top(with_model_bar ? 74 : 38);
    Canvas backdrop = ui.canvas(bars);
    backdrop.fill(bars, backdrop.palette.card);
    backdrop.fill({0, bars.bottom() - 1, bars.w, 1}, backdrop.palette.rule);
    ui.painter.paint(backdrop.drawing);
    bars = bars.inset(12, 2);
    const Rect title = bars.cut_top(32, 2);
    if (presenter.active()) {
        presenter.draw_title(ui, title, page_of_figures(ui.scene()), help_open_, panels_);
    } else if (draw_title_row(ui, title, pages_, current_page(ui.scene()), help_open_)) {
        ui.later([this](Session& session) { presenter.start(session); });
    }
    model_bar_.draw(ui, bars.cut_top(32), settings_open_);
    if (const Page& page = current_page(ui.scene()); page.layout == Page::Layout::Tabs && !presenter.active()) {
        Rect rest = window.inset(8, 6);
        panels_.cut_tabs(ui, page, rest);
        window.cut_top(rest.y - window.y - 2);
    }
    notices_.cut_room(ui, window);
}

Rect Workspace::draw_embedded(Ui& ui, const Page& page, Rect area) {
    std::vector<std::vector<std::string>> columns;
    for (const std::string& id : presented_panels(ui.scene(), page)) columns.push_back({id});
    if (page.steps) transport_.follow(ui);
    panels_.draw_presented(ui, columns, area);
    return area;
}

Rect Workspace::draw_page(Ui& ui, Rect window) {
    panels_.update(ui);
    collector_.update(ui, page_of_figures(ui.scene()));
    const bool embedded = ui.scene().get(setting::embed);
    if (current_page(ui.scene()).layout == Page::Layout::Bare) ui.staging.controls.emplace();
    if (!embedded) cut_bars(ui, window);
    Page* page = &current_page(ui.scene());
    if (embedded && page->id != "lessons" && !ui.staging.panels) return draw_embedded(ui, *page, window.inset(4));
    if (ui.staging.panels) page = panels_.cut_lesson(ui, *page, window);
    if (page != nullptr && page->steps && ui.shows_control("transport"))
        transport_.draw(ui, window.cut_bottom(Transport::height));
    const Rect area = window.inset(8, 6);
    if (page != nullptr) panels_.draw(ui, *page, area);
    return area;
}

Rect Workspace::draw_presentation(Ui& ui, Rect window) {
    // The lesson's own panel would record progress.
    panels_.update(ui, "lesson");
    presenter.update(ui, page_of_figures(ui.scene()));
    if (current_page(ui.scene()).layout == Page::Layout::Bare) ui.staging.controls.emplace();
    cut_bars(ui, window);
    if (ui.shows_transport()) transport_.draw(ui, window.cut_bottom(Transport::height));
    Rect area = window.inset(8, 6);
    const std::vector<std::vector<std::string>> columns = presenter.cut_words(ui, area);
    panels_.draw_presented(ui, columns, area);
    return window.inset(8, 6);
}

void Workspace::follow_keys(Ui& ui) {
    follow_selection_keys(ui);
    for (const KeyPress& press : ui.keys) {
        const double step = press.key == "=" || press.key == "+" ? 0.125 : press.key == "-" ? -0.125 : 0;
        if (press.ctrl && step != 0)
            ui.apply({setting::scale.to(std::clamp(ui.scene().get(setting::scale) + step, 0.5, 3.0))});
        if (!press.ctrl && step != 0)
            ui.apply({setting::zoom.typed(fmt::format(
                "{:.2f}", std::clamp(ui.scene().get(setting::zoom) * (step > 0 ? 1.25 : 0.8), 0.25, 8.0)))});
    }
    if (ui.pressed("0", true)) ui.apply({setting::scale.reset()});
    if (ui.pressed("z", true)) ui.later([](Session& session) { session.undo(); });
    if (ui.pressed("y", true) || ui.pressed("z", true, true)) ui.later([](Session& session) { session.redo(); });
    if (ui.pressed("c")) toggle_contrast(ui);
    if (ui.pressed("f1") || ui.pressed("?")) help_open_ = !help_open_;
    if (ui.pressed("f5") || ui.pressed("f5", false, true))
        ui.later([this](Session& session) { presenter.active() ? presenter.stop(session) : presenter.start(session); });
    if (!ui.pressed("escape")) return;
    if (ui.session.problem()) {
        ui.later([](Session& session) { session.dismiss_problem(); });
    } else if (help_open_ || settings_open_) {
        help_open_ = settings_open_ = false;
    } else if (presenter.active()) {
        ui.later([this](Session& session) { presenter.stop(session); });
    } else if (collector_.open) {
        collector_.open = false;
    } else if (!ui.scene().get(setting::embed)) {
        ui.apply({setting::maximised.reset()});
    }
}

void Workspace::show_tip(Ui& ui) {
    constexpr double rest_seconds = 0.35;
    const ImGuiIO& io = ImGui::GetIO();
    if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0) pointer_moved_ = ui.now;
    // After a click or a key the tip would only cover the result, so it waits for the pointer to move again.
    if (io.MouseDown[0] || !ui.keys.empty()) pointer_moved_ = std::numeric_limits<double>::infinity();
    if (ui.tip.empty()) return;
    if (ui.now < pointer_moved_ + rest_seconds) return ui.wake_in(pointer_moved_ + rest_seconds - ui.now);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(380);
    ImGui::TextUnformatted(with_usable_keys(ui.tip).c_str());
    ImGui::PopTextWrapPos();
    // A tooltip is measured in its first frame and seen in its second.
    if (ImGui::IsWindowAppearing()) ui.wake_in(0);
    ImGui::EndTooltip();
}

void Workspace::take_in_work(Ui& ui) {
    constexpr double seconds_between_looks = 0.25;
    Scheduler& scheduler = ui.session.scheduler();
    scheduler.begin_frame();
    ui.session.poll();
    ui.is_first_frame = std::exchange(is_first_frame_, false);

    // Another window can only have saved something while the user was away from this one.
    const bool acts = !ui.keys.empty() || ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    look_due_ = look_due_ || (ui.has_input && (acts || ui.now > looked_ + seconds_between_looks));
    ui.looks_at_disk = scheduler.queue_is_empty() && std::exchange(look_due_, false);
    if (ui.looks_at_disk) looked_ = ui.now;
}

void Workspace::wait_for_work(Ui& ui) {
    const Scheduler::Outstanding work = ui.session.scheduler().end_frame();
    presenter.awaited_work = work.asked_for;
    look_due_ = look_due_ || ui.look_again;
    ui.awaits_disk = work.queued || look_due_ || (!ui.session.loading().empty() && ui.session.share_loaded() == 0);
    ui.has_work_to_save = ui.has_work_to_save || work.queued;
    if (ui.awaits_disk || ui.has_work_to_save || work.asked_for || ui.session.busy()) ui.wake_in(seconds_between_polls);
}

void Workspace::frame(Ui& ui, Rect window) {
    take_in_work(ui);
    ui.motion.advance(ui.now, ui.scene().get(setting::reduce_motion));
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({window.w, window.h});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("Blockscope", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(2);

    ui.showed_run = showed_run_;
    presenter.follow_blank(ui);
    focus_ring.begin_frame(ui);
    follow_keys(ui);
    const Rect area = presenter.active() ? draw_presentation(ui, window) : draw_page(ui, window);
    if (presenter.active() || !ui.scene().get(setting::embed)) notices_.draw(ui);
    ImGui::End();
    // The badge is drawn before the panels that it is about.
    if (std::exchange(showed_run_, ui.shows_run) != ui.shows_run) ui.wake_in(0);

    if (settings_open_ && ui.shows_control("settings")) settings_.draw_card(ui, area, settings_open_);
    if (!presenter.active()) collector_.draw_card(ui, area, page_of_figures(ui.scene()), presenter);
    if (help_open_) draw_help_card(ui, window, help_open_);
    if (ui.session.problem() && !ui.problem_is_shown)
        draw_problem_card(ui, *ui.session.problem(), {area.centre().x - 220, area.y + 4});
    if (presenter.active()) presenter.draw_overlays(ui, area);
    focus_ring.end_frame(ui);
    show_tip(ui);

    if (ui.mistake_to_present)
        ui.later([this, slide = *ui.mistake_to_present](Session& session) { presenter.start(session, slide); });
    for (const auto& action : ui.actions) action(ui.session);
    if (!ui.actions.empty() || ui.motion.moving()) ui.wake_in(0);
    wait_for_work(ui);
}

}  // namespace blockscope
