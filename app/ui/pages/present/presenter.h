#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/ui/frame/panel.h"

namespace blockscope {

class PanelLayout;
class Slides;

/// The one or two panels that stand for a page: the scene's `presented`, the maximised one, or the page's main one.
std::vector<std::string> presented_panels(const Scene& scene, const Page& page);

/// The window as it is shown to a room: its keys, its title bar, and what lies over the panels.
class Presenter {
public:
    Presenter();
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    bool active() const { return slides_ != nullptr; }
    /// Call these between frames. After a lesson, stopping brings back the scene from before, so that the Learn page
    /// finds nothing to record.
    void start(Session& session);
    void stop(Session& session);

    /// Pixels per point on a screen of this many pixels.
    static float scale_for(Point pixels);

    /// While the screen is blank, any key or click only brings the picture back.
    void follow_blank(Ui& ui);
    /// Follows the keys, and fills in `ui.staging`. Without a lesson, it presents `page`.
    void update(Ui& ui, const Page& page);
    /// `panels` gives the panels' titles.
    void draw_title(Ui& ui, Rect row, const Page& page, bool& help_open, const PanelLayout* panels = nullptr);
    /// Returns the panels, as columns for what is left of `area`.
    std::vector<std::vector<std::string>> cut_words(Ui& ui, Rect& area);
    void draw_overlays(Ui& ui, Rect area);

    /// The names of the connected monitors, and the place among them of the one in use. The shell keeps them.
    std::vector<std::string> monitors;
    std::size_t monitor = 0;

private:
    void turn(Ui& ui, bool forward);
    std::vector<std::pair<std::string, Offer>> commands();
    void draw_menu(Ui& ui, bool& help_open);

    std::unique_ptr<Slides> slides_;
    Scene before_;
    /// Where the last lesson was left, for starting again from the same scene.
    Changes resume_;
    bool blank_ = false;
    bool spotlight_ = false;
    bool notes_ = false;
};

}  // namespace blockscope
