#pragma once

#include <deque>

#include "app/ui/pages/present/next_slide.h"

namespace blockscope {

/// What the teacher sees beside a presented lesson: its notes, what is held back, the next slide, a clock and buttons.
/// It is one drawing, which the shell shows in a second window.
class PresenterView {
public:
    enum class Button { Back, Next, Blank, Close };
    struct Status {
        /// Of the slide, in points.
        Point slide;
        /// Since the presentation started.
        double seconds = 0;
        bool blank = false;
        bool awaited_work = false;
    };

    /// Pixels per point in a window of this many pixels.
    static float scale_for(Point pixels);

    // What has happened in its window, in points and in notches up.
    void resize(Point size) { size_ = size; }
    void click(Point at);
    void scroll(float notches);
    /// The earliest that has been clicked and not yet taken.
    std::optional<Button> take_click(Ui& ui);

    /// Call it in every frame. It draws again only what has changed.
    void update(Ui& ui, const Slides& slides, const Status& status);
    /// For when the fonts have changed.
    void forget_drawing() { drawn_.reset(); }
    /// Whether the drawing has changed since this was last asked.
    bool take_change();

    const Drawing& drawing() const { return drawing_; }
    Point size() const { return size_; }
    const std::vector<Control>& controls() const { return controls_; }

private:
    /// All that the drawing depends on, but for the clock and the next slide.
    struct Look {
        Slides::Place place;
        Point size;
        Point slide;
        const Palette* palette = nullptr;
        float scrolled = 0;
        bool holds_back = false;
        bool blank = false;

        bool operator==(const Look&) const = default;
    };

    void draw_all_but_clock(Ui& ui, const Slides& slides, const Status& status);
    void draw_buttons(Canvas& canvas, Rect row, const Slides& slides, bool blank);
    void draw_text(Ui& ui, Canvas& canvas, Rect card, const Slides& slides, const RichText& text, float largest);

    Point size_;
    NextSlide next_;
    std::optional<Look> drawn_;
    Drawing drawing_;
    /// An image in it is still being decoded.
    bool is_unfinished_ = false;
    /// The clock's marks are the drawing's last, and follow this many.
    std::size_t marks_before_clock_ = 0;
    Rect clock_;
    Index seconds_ = -1;
    bool changed_ = false;
    /// How far down long texts are scrolled, and how far the longest can be.
    float scrolled_ = 0;
    float overflow_ = 0;
    std::vector<std::pair<Rect, Button>> buttons_;
    std::deque<Button> clicked_;
    std::vector<Control> controls_;
};

}  // namespace blockscope
