#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"
#include "app/draw/canvas/motion.h"
#include "app/session/session.h"
#include "app/session/settings/view_settings.h"

struct ImFont;

namespace blockscope {

class Ui;

/// Paints drawings into the current ImGui window.
class Painter {
public:
    virtual ~Painter() = default;
    virtual void paint(const Drawing& drawing) = 0;
};

struct KeyPress {
    /// The character typed, in lower case; otherwise "left", "space", "home", "escape", "f1" and so on.
    std::string key;
    bool ctrl = false;
    /// Not set for a sign or a digit, which some layouts type with Shift.
    bool shift = false;
};

/// Something that can be clicked, by name, for programs that drive the window.
struct Control {
    std::string name;
    Rect rect;
    /// Whether some of it is out of view.
    bool is_cut = false;
};

/// A paragraph for a screen reader, under the name of the part of the window that shows it.
struct Spoken {
    std::string part;
    std::string text;

    bool operator==(const Spoken&) const = default;
};

/// Something that the user can ask for, as a button or a menu item.
struct Offer {
    std::string label;
    std::string tip;
    std::function<void(Ui&)> take;
};

/// A line under the top bars that says what has happened, with what can be done about it.
struct Notice {
    std::string text;
    std::vector<Offer> offers;
    bool warning = false;
    /// It only says how the model on show was changed, which a lesson's step may say in its own words.
    bool describes_model = false;
};

/// How a lesson's step arranges the window.
struct Staging {
    /// The top bar's controls on show; all of them if there is no list.
    std::optional<std::vector<std::string>> controls;
    /// The columns of panels to the right of the page's first.
    std::optional<std::vector<std::vector<std::string>>> panels;
    /// The panel, and the tensors in any panel, that are ringed.
    std::string spotlit_panel;
    std::vector<std::string> spotlit_tensors;
    /// As Canvas::plain, for every panel.
    bool plain = false;
};

/// One exercise as a slide, with a wrong answer to it and the picture that proves the right one.
struct MistakeSlide {
    /// As the setting `course` has it.
    std::string course;
    std::string exercise;
    Index seed = 0;
    std::string title;
    /// "12 students", what one of them answered, and why that is wrong.
    std::string who;
    std::string answer;
    std::string feedback;
};

/// How soon a frame looks again at work in the background.
constexpr double seconds_between_polls = 0.03;

/// What panels are given for one frame, and what they ask for in it. All coordinates are points in the window.
class Ui {
public:
    Session& session;
    const Fonts& fonts;
    Painter& painter;
    Motion& motion;
    ImFont* bold_font = nullptr;
    double now = 0;
    /// Empty while text is being typed.
    std::vector<KeyPress> keys;
    /// Files dropped on the window.
    std::vector<std::string> dropped;
    bool lists_controls = false;
    /// Whether the user has done anything since the last frame, if only to move the pointer.
    bool has_input = false;
    /// Nothing is on screen yet, so there is nothing to hold up.
    bool is_first_frame = false;
    /// The program may end after this frame, so nothing should wait to be saved.
    bool is_leaving = false;
    /// Whether to look now for what other windows have saved.
    bool looks_at_disk = false;

    View view() const {
        View view = session.view();
        view.scheduler = &session.scheduler();
        return view;
    }
    const Scene& scene() const { return session.scene(); }
    const Palette& palette() const { return palette_of(scene().get(setting::theme)); }
    Canvas canvas(Rect visible) const { return {fonts, palette(), visible, &motion}; }
    bool pressed(std::string_view key, bool ctrl = false, bool shift = false) const {
        return std::any_of(keys.begin(), keys.end(),
                           [&](const KeyPress& k) { return k.key == key && k.ctrl == ctrl && k.shift == shift; });
    }

    /// Keeps this frame's keys from all that follows, and says whether there were any.
    bool swallow_keys() {
        // Pause is no shortcut: programs that drive the window use it as a mark.
        return std::erase_if(keys, [](const KeyPress& press) { return press.key != "pause"; }) > 0;
    }

    /// "model", "block", "loops", "heads", "settings" or "prompt" in the top bar, or "transport".
    bool shows_control(std::string_view name) const {
        const auto& shown = staging.controls;
        return !shown || std::find(shown->begin(), shown->end(), name) != shown->end();
    }

    /// A step of words alone has nothing to step through.
    bool shows_transport() const { return shows_control("transport") && !(staging.panels && staging.panels->empty()); }

    /// The scene changes only between frames, so that all panels of one frame show the same one.
    void later(std::function<void(Session&)> action) { actions.push_back(std::move(action)); }
    void apply(Changes changes, std::string gesture = {}) {
        later([changes = std::move(changes), gesture = std::move(gesture)](Session& open) {
            open.apply(changes, gesture);
        });
    }
    void speak(const std::string& part, const std::string& text) {
        if (lists_controls && !text.empty()) transcript.push_back({part, text});
    }
    /// The window sleeps until the next event unless it is asked for another frame.
    void wake_in(double seconds) { next_frame = std::min(next_frame, seconds); }

    std::vector<std::function<void(Session&)>> actions;
    double next_frame = std::numeric_limits<double>::infinity();
    /// Shown beside the pointer once that rests.
    std::string tip;
    /// An address that was clicked, which the window hands to the browser.
    std::string link_to_open;
    std::vector<Control> controls;
    /// Like the controls, filled in only if they are listed.
    std::vector<Spoken> transcript;
    /// The panels and texts that have more than their room holds.
    std::vector<std::string> overflowing;
    /// For each spotlit tensor that a panel has drawn, whether all of it was in view.
    std::map<std::string, bool> spotlit_whole;
    /// Filled in by Panel::update, anew in every frame.
    std::vector<Notice> notices;
    std::vector<Offer> file_menu;
    Staging staging;
    /// A file of tensors that has just been opened. An exercise that asks for one takes it; or else the Check panel,
    /// which is updated after the lessons.
    std::string opened_tensors;
    /// Is presented once this frame is done.
    std::optional<MistakeSlide> mistake_to_present;
    /// Whether a panel has shown what the open model's weights compute: in this frame so far, and in the last one.
    bool shows_run = false;
    bool showed_run = false;
    /// Whether a box shows the open problem itself, so that it needs no card.
    bool problem_is_shown = false;
    /// Whether another window has changed a text, which the box being typed in must then show.
    bool texts_replaced = false;
    /// Asks the next frame to look at the disk.
    bool look_again = false;
    /// Whether a file is still being read or written, which a later frame will show.
    bool awaits_disk = false;
    /// Whether the user has done something that only a later frame can save, so that the window must not close yet.
    bool has_work_to_save = false;
};

}  // namespace blockscope
