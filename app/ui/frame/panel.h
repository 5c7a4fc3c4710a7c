#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// The inside of one card of a page.
class Panel {
public:
    virtual ~Panel() = default;

    virtual void draw(Ui& ui, Rect area) = 0;
    virtual std::string subtitle(const Ui& /*ui*/) const { return {}; }
    /// Called every frame, on show or not: the place to look after background work.
    virtual void update(Ui& /*ui*/) {}

    std::string id;
    std::string title;
    std::string help;
    /// False for a panel that draws cards of its own.
    bool has_card = true;
    /// Whether it shows what the open model's weights compute.
    bool shows_run = false;
};

/// A panel that is on no page: it only adds to the File menu, and to the notices.
class Background : public Panel {
public:
    void draw(Ui& /*ui*/, Rect /*area*/) final {}
};

/// A share of the page's width, holding panels that share its height.
struct PageColumn {
    struct Slot {
        std::string panel;
        float share = 1;
    };
    float share = 1;
    std::vector<Slot> slots;
};

struct Page {
    /// All its panels at once; only those that the cursor calls for; one at a time; or one with no bars for the model.
    enum class Layout { Columns, Calm, Tabs, Bare };

    /// As the `page` setting names it.
    std::string id;
    std::string title;
    std::string help;
    std::vector<PageColumn> columns;
    /// Whether the transport bar is of use on it.
    bool steps = true;
    Layout layout = Layout::Columns;
    /// What choosing its tab changes, and choosing another from it.
    Changes on_entering;
    Changes on_leaving;

    /// Their ids, column by column.
    std::vector<std::string> panels() const;
};

/// All panels and pages. A later panel takes the place of an earlier one with its id.
struct Contents {
    std::vector<std::unique_ptr<Panel>> panels;
    std::vector<Page> pages;
};

/// A panel for each figure and the Explore page, and then what each of the following adds.
Contents make_contents();
void add_start(Contents& contents);
void add_why(Contents& contents);
void add_files(Contents& contents);
void add_models(Contents& contents);
void add_course_menu(Contents& contents);
void add_worksheets(Contents& contents);
void add_compare(Contents& contents);
void add_learning(Contents& contents);
void add_training(Contents& contents);
void add_hardware(Contents& contents);
void add_cost(Contents& contents);
void add_course(Contents& contents);
/// It uses the course and the progress of the Learn page, so that must be there first.
void add_classroom(Contents& contents);
void add_pytorch(Contents& contents);
void add_check(Contents& contents);

}  // namespace blockscope
