#pragma once

#include "app/figures/registry/figure.h"
#include "app/ui/frame/panel.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {

/// Shows one figure. A panel that adds to a figure derives from it, and takes the plain one's place.
class FigurePanel : public Panel {
public:
    explicit FigurePanel(std::string_view name) : figure_(figure_named(name)) {
        id = figure_.id;
        title = figure_.title;
        help = figure_.help;
        shows_run = figure_.shows_the_run;
    }

    std::string subtitle(const Ui& ui) const override { return figure_.subtitle(ui.view()); }

    void draw(Ui& ui, Rect area) override {
        show_scrolling(ui, id, area,
                       [&](Canvas& canvas, Rect inside) { return figure_.draw(canvas, inside, ui.view()); });
    }

private:
    const Figure& figure_;
};

}  // namespace blockscope
