#include "app/ui/pages/present/presenter_view.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/ui/pages/course/text_view.h"

namespace blockscope {
namespace {

constexpr float smallest_view_type = 14;

std::string clock_text(Index seconds) {
    if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

void cut_view_label(Canvas& canvas, Rect& area, const std::string& label) {
    canvas.text(area.cut_top(18, 4), label, canvas.note().sized(13).bold());
}

}  // namespace

float PresenterView::scale_for(Point pixels) {
    constexpr Point min_points{960, 540};
    return std::min(pixels.x / min_points.x, pixels.y / min_points.y);
}

void PresenterView::click(Point at) {
    for (const auto& [rect, button] : buttons_) {
        if (rect.contains(at)) clicked_.push_back(button);
    }
}

void PresenterView::scroll(float notches) {
    scrolled_ = std::clamp(scrolled_ - 50 * notches, 0.0F, overflow_);
}

std::optional<PresenterView::Button> PresenterView::take_click(Ui& ui) {
    if (clicked_.empty()) return std::nullopt;
    const Button button = clicked_.front();
    clicked_.pop_front();
    ui.wake_in(0);
    return button;
}

bool PresenterView::take_change() {
    return std::exchange(changed_, false);
}

/// In the largest type that fits. What is too long even for the smallest scrolls.
void PresenterView::draw_text(Ui& ui, Canvas& canvas, Rect card, const Slides& slides, const RichText& text,
                              float largest) {
    const View view = ui.view();
    Rect inside = card.inset(14, 10);
    const auto overflow_at = [&](float size) {
        Canvas unseen = ui.canvas({});
        Rect rest = inside;
        TextSetter{unseen, slides.course(), view, size}.cut(rest, text);
        return std::max(0.0F, -rest.h - 8);
    };
    float size = largest;
    while (size > smallest_view_type && overflow_at(size) > 0) size -= 2;
    const float overflow = overflow_at(size);
    overflow_ = std::max(overflow_, overflow);
    const float scrolled = std::min(scrolled_, overflow);

    canvas.fill(card, canvas.palette.card, 8);
    canvas.outline(card, canvas.palette.rule, 1, 8);
    if (overflow > 0) {
        const float share = inside.h / (inside.h + overflow);
        canvas.fill({card.right() - 9, inside.y + scrolled * share, 5, inside.h * share}, canvas.palette.faint_ink, 2);
    }
    const Rect clip = canvas.clip_to(card.inset(2, 4));
    inside.y -= scrolled;
    TextSetter{canvas, slides.course(), view, size}.cut(inside, text);
    canvas.set_clip(clip);
}

void PresenterView::draw_buttons(Canvas& canvas, Rect row, const Slides& slides, bool blank) {
    const auto add = [&](Button button, Rect rect, const std::string& label, bool strong) {
        const Palette& palette = canvas.palette;
        canvas.fill(rect, strong ? palette.ink : palette.card, 8);
        canvas.outline(rect, strong ? palette.ink : palette.faint_ink, 1, 8);
        canvas.text(rect, label, canvas.body().sized(17).in(strong ? palette.card : palette.ink).centred());
        buttons_.emplace_back(rect, button);
        controls_.push_back({label, rect});
    };
    add(Button::Back, row.cut_left(110, 8), "Back", false);
    add(Button::Next, row.cut_left(150, 24), slides.holds_back() ? "Reveal" : "Next", !blank);
    add(Button::Blank, row.cut_left(150, 12), blank ? "Show the slide" : "Blank", blank);
    add(Button::Close, row.cut_right(150, 12), "Close this view", false);
    if (blank) canvas.text(row, "The room sees a black screen.", canvas.body().sized(17).bold());
}

void PresenterView::draw_all_but_clock(Ui& ui, const Slides& slides, const Status& status) {
    buttons_.clear();
    controls_.clear();
    overflow_ = 0;
    Rect area{0, 0, size_.x, size_.y};
    Canvas canvas(ui.fonts, ui.palette(), area);
    area = area.inset(16, 12);

    Rect heading = area.cut_top(34, 8);
    clock_ = heading.cut_right(120, 12);
    const std::string count = fmt::format("{} of {}", slides.index() + 1, slides.lesson()->steps.size());
    heading.cut_left(canvas.text(heading, count, canvas.note().sized(24)), 16);
    canvas.text(heading, slides.lesson()->steps[slides.index()].title, canvas.body().sized(24).bold());
    draw_buttons(canvas, area.cut_bottom(42, 12), slides, status.blank);

    Rect side = area.cut_right(std::round(area.w * 0.44F), 16);
    cut_view_label(canvas, area, "Your notes");
    const RichText& notes = slides.open().notes;
    draw_text(ui, canvas, area, slides, notes.empty() ? as_paragraph("This slide has no notes.") : notes, 24);
    controls_.push_back({"notes", area});

    cut_view_label(canvas, side, "Next slide");
    const float shrink = std::min(side.w / status.slide.x, side.h * 0.62F / status.slide.y);
    Rect frame = side.cut_top(status.slide.y * shrink, 10);
    frame.w = status.slide.x * shrink;
    if (slides.is_last()) {
        canvas.outline(frame, canvas.palette.rule);
        canvas.text(frame, "This is the last slide.", canvas.note().sized(17).centred());
    } else {
        next_.draw(ui, canvas, frame, status.slide);
        if (next_.is_ready()) controls_.push_back({"picture", frame});
    }
    if (slides.holds_back()) {
        cut_view_label(canvas, side, "Still to be revealed");
        draw_text(ui, canvas, side, slides, slides.held_back(), 18);
    }
    // Regions may refer to the run on show, so only the marks are kept.
    drawing_.marks = std::move(canvas.drawing.marks);
    is_unfinished_ = canvas.drawing.is_unfinished;
    marks_before_clock_ = drawing_.marks.size();
    seconds_ = -1;
}

void PresenterView::update(Ui& ui, const Slides& slides, const Status& status) {
    if (drawn_ && drawn_->place != slides.place()) scrolled_ = 0;
    const Look look{slides.place(), size_, status.slide, &ui.palette(), scrolled_, slides.holds_back(), status.blank};
    if (next_.follow(ui, slides, status.awaited_work) || drawn_ != look || is_unfinished_)
        draw_all_but_clock(ui, slides, status);
    drawn_ = look;

    ui.wake_in(std::floor(status.seconds) + 1 - status.seconds);
    const auto seconds = static_cast<Index>(status.seconds);
    if (std::exchange(seconds_, seconds) == seconds) return;
    Canvas canvas(ui.fonts, ui.palette(), clock_);
    canvas.text(clock_, clock_text(seconds), {24, canvas.palette.ink, Face::Mono, Align::Right});
    drawing_.marks.resize(marks_before_clock_);
    drawing_.marks.insert(drawing_.marks.end(), canvas.drawing.marks.begin(), canvas.drawing.marks.end());
    changed_ = true;
}

}  // namespace blockscope
