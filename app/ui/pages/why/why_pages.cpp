#include "app/ui/frame/figure_panel.h"
#include "app/ui/frame/prompt_box.h"

namespace blockscope {
namespace {

class PatchingPanel final : public FigurePanel {
public:
    PatchingPanel() : FigurePanel("patching") {}

    void draw(Ui& ui, Rect area) override {
        Rect row = area.cut_top(control_height, 6);
        Canvas canvas = ui.canvas(row);
        row.cut_left(canvas.text(row, "Source prompt", canvas.body()), 10);
        show_canvas(ui, id, canvas);
        source_.draw(ui, row.cut_left(std::clamp(row.w, 60.0F, 700.0F)));
        FigurePanel::draw(ui, area);
    }

private:
    PromptBox source_{PromptBox::Of::Source};
};

}  // namespace

void add_why(Contents& contents) {
    contents.panels.push_back(std::make_unique<PatchingPanel>());
    PageColumn tabs;
    for (const Figure& figure : why_figures()) tabs.slots.push_back({figure.id});
    contents.pages.push_back({"why",
                              "Ask why",
                              "Attention on the words, the logit lens, and which heads matter for an answer.",
                              {tabs},
                              false,
                              Page::Layout::Tabs});
}

}  // namespace blockscope
