#pragma once

#include "app/ui/frame/model_bar.h"
#include "app/ui/frame/notice_bars.h"
#include "app/ui/frame/panel_layout.h"
#include "app/ui/frame/transport.h"
#include "app/ui/pages/present/collector.h"
#include "app/ui/pages/present/presenter.h"
#include "app/ui/widgets/focus_ring.h"
#include "app/ui/widgets/settings_form.h"

namespace blockscope {

/// Everything in the window.
class Workspace {
public:
    explicit Workspace(Contents contents = make_contents())
        : pages_(std::move(contents.pages)), panels_(std::move(contents.panels)) {}

    /// Pixels per point. A large window enlarges everything, by eighths, so that its type is not tiny.
    static float scale_for(Point pixels, float native_scale);

    /// Draws one frame, and then makes the changes that it asked for.
    void frame(Ui& ui, Rect window);

    /// Throws an InputError if the scene names a page or a panel that there is not.
    void check_names(const Scene& scene) const;

    Presenter presenter;
    FocusRing focus_ring;

private:
    Page& current_page(const Scene& scene);
    /// The page whose panels are presented or collected: the Learn page has none of its own.
    const Page& page_of_figures(const Scene& scene);
    void cut_bars(Ui& ui, Rect& window);
    /// Each returns the area that the panels took.
    Rect draw_page(Ui& ui, Rect window);
    Rect draw_embedded(Ui& ui, const Page& page, Rect area);
    Rect draw_presentation(Ui& ui, Rect window);
    void follow_keys(Ui& ui);
    void show_tip(Ui& ui);
    void take_in_work(Ui& ui);
    void wait_for_work(Ui& ui);

    std::vector<Page> pages_;
    PanelLayout panels_;
    ModelBar model_bar_;
    NoticeBars notices_;
    Transport transport_;
    SettingsForm settings_;
    Collector collector_;
    bool settings_open_ = false;
    bool help_open_ = false;
    double pointer_moved_ = 0;
    bool is_first_frame_ = true;
    bool showed_run_ = false;
    /// For a look at what other windows have saved.
    bool look_due_ = false;
    double looked_ = 0;
};

}  // namespace blockscope
