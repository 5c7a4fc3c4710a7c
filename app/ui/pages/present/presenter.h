#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/frame/panel.h"

namespace blockscope {

class PanelLayout;
class PresenterView;
class Slides;

/// The one or two panels that stand for a page: the scene's `presented`, the maximised one, or the page's main one.
std::vector<std::string> presented_panels(const Scene& scene, const Page& page);

/// The first two of a step's panels: side by side if `width` has room for that, and otherwise in one column.
std::vector<std::vector<std::string>> presented_columns(const std::vector<std::vector<std::string>>& staged,
                                                        float width);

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
    void start(Session& session, const MistakeSlide& slide);
    void stop(Session& session);

    /// Pixels per point on a screen of this many pixels.
    static float scale_for(Point pixels);

    /// While the screen is blank, any key or click only brings the picture back.
    void follow_blank(Ui& ui);
    /// Follows the keys, and fills in `ui.staging`. Without a lesson, it presents `page`.
    void update(Ui& ui, const Page& page);
    /// `panels` gives the panels' titles.
    void draw_title(Ui& ui, Rect row, const Page& page, bool& help_open, const PanelLayout& panels);
    /// Returns the panels, as columns for what is left of `area`.
    std::vector<std::vector<std::string>> cut_words(Ui& ui, Rect& area);
    /// Also brings the `view` up to date, after the slide's own figures have asked for their work.
    void draw_overlays(Ui& ui, Rect area);

    /// A lesson's view opens by itself if a monitor is to spare, unless the teacher has said otherwise.
    bool wants_view() const;
    void close_view() { view_chosen_ = false; }
    void note_spare_monitor(bool is_there);

    /// The names of the connected monitors, and the place among them of the one in use. The shell keeps them.
    std::vector<std::string> monitors;
    std::size_t monitor = 0;
    /// Whether the last frame asked for slow work whose end it did not see. The workspace keeps it.
    bool awaited_work = false;
    /// The shell makes it, once it has a window for it.
    std::unique_ptr<PresenterView> view;

private:
    void turn(Ui& ui, bool forward);
    void follow_view(Ui& ui);
    std::vector<std::pair<std::string, Offer>> commands();
    void draw_menu(Ui& ui, bool& help_open);

    std::unique_ptr<Slides> slides_;
    Scene before_;
    /// Where the last lesson was left, for starting again from the same scene.
    Changes resume_;
    bool blank_ = false;
    bool spotlight_ = false;
    std::optional<bool> view_chosen_;
    bool has_spare_monitor_ = false;
    std::optional<double> started_;
};

}  // namespace blockscope
