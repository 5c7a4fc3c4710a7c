#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/ui/frame/ui.h"

struct ImGuiWindow;

namespace blockscope {

/// Tab moves a ring through the widgets and the figures' regions, and Enter presses. The ring does so by standing in
/// for the pointer, so whatever answers a hover or a click works from the keyboard with no code of its own.
class FocusRing {
public:
    /// The ring of the current ImGui context while it is in use; otherwise null.
    static FocusRing* listening();

    /// Takes its keys out of `ui.keys`. Call it before anything is drawn.
    void begin_frame(Ui& ui);
    void add_last_widget(const std::string& name);
    void add_regions(const std::string& name, const Drawing& drawing);
    void end_frame(Ui& ui);

    /// Where the pointer is to be, while the ring shows, and whether its button is down.
    std::optional<Point> pointer() const;
    bool pressing() const { return pressing_; }
    /// A move or a press is under way, and further input should wait for it.
    bool busy() const { return frames_owed_ > 0; }
    void hide();

private:
    struct Stop {
        std::string name;
        Rect rect;
        /// A point at which a click reaches it.
        Point aim;
        /// The size of its cells, if it is a grid.
        Point cell;
        ImGuiWindow* window = nullptr;
    };

    bool take_key(const KeyPress& key);
    void press();
    void keep_reachable_stops();
    std::size_t place_of_current() const;
    void move_on();
    void scroll_into_view() const;

    std::vector<Stop> stops_;
    std::optional<Stop> current_;
    /// From the current stop's aim to the chosen cell.
    Point offset_;
    /// Where the ring was when each open menu or dialog appeared.
    std::vector<Stop> openers_;
    /// The move that this frame's key asked for.
    int direction_ = 0;
    bool by_panel_ = false;
    bool arrived_ = false;
    bool pressing_ = false;
    int frames_owed_ = 0;
};

}  // namespace blockscope
