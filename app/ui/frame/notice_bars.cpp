#include "app/ui/frame/notice_bars.h"

#include <utility>

#include "app/session/settings/course_settings.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

constexpr float notice_height = control_height + 6;

void draw_notice(Ui& ui, Rect bar, const Notice& notice) {
    Canvas canvas = ui.canvas(bar);
    canvas.fill(bar, canvas.palette.tint(notice.warning ? canvas.palette.warning : canvas.palette.attention, 0.13F));
    Rect row = bar.inset(12, 0);
    float buttons = 0;
    for (const Offer& offer : notice.offers) buttons += button_width(offer.label) + 6;
    row.cut_left(canvas.text(Rect{row.x, row.y, row.w - buttons - 6, row.h}, notice.text, canvas.body()), 12);
    show_canvas(ui, "notice", canvas);
    ui.speak("notice", notice.text);
    for (const Offer& offer : notice.offers) {
        if (left_button(ui, row, offer.label, offer.tip)) offer.take(ui);
    }
}

}  // namespace

void NoticeBars::cut_room(Ui& ui, Rect& window) {
    constexpr double seconds_to_arrive = 0.3;
    const Scene& scene = ui.scene();
    const std::string place =
        scene.get(setting::page) + "\n" + scene.get(setting::lesson) + "\n" + scene.get(setting::lesson_step);
    if (ImGui::IsMouseClicked(0)) settled_at_ = ui.now;
    if (std::exchange(place_, place) != place) settled_at_ = ui.now + seconds_to_arrive;

    Rect page = top_ = window;
    page.cut_top(notice_height * static_cast<float>(std::max(rows_, ui.notices.size())));
    const bool holds_still = page.contains(pointer_position()) || ImGui::IsMouseDragging(0);
    if (!holds_still || ui.now < settled_at_) rows_ = ui.notices.size();
    window.cut_top(notice_height * static_cast<float>(rows_));
}

void NoticeBars::draw(Ui& ui) {
    if (ui.notices.empty()) return;
    const std::vector<Notice> notices = ui.notices;
    Rect bars{top_.x, top_.y, top_.w, notice_height * static_cast<float>(notices.size())};
    // A child window of its own lies above the panels'.
    ImGui::SetCursorScreenPos({bars.x, bars.y});
    ImGui::BeginChild(
        "notices", {bars.w, bars.h}, false,
        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    for (const Notice& notice : notices) draw_notice(ui, bars.cut_top(notice_height), notice);
    ImGui::EndChild();
}

}  // namespace blockscope
