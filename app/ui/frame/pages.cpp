#include "app/ui/frame/figure_panel.h"

namespace blockscope {

std::vector<std::string> Page::panels() const {
    std::vector<std::string> ids;
    for (const PageColumn& column : columns) {
        for (const PageColumn::Slot& slot : column.slots) ids.push_back(slot.panel);
    }
    return ids;
}

Contents make_contents() {
    Contents contents;
    for (const Figure& figure : all_figures()) contents.panels.push_back(std::make_unique<FigurePanel>(figure.id));
    const std::vector<PageColumn> six{{0.26F, {{"output", 0.45F}, {"cache", 0.55F}}},
                                      {0.42F, {{"dataflow", 0.75F}, {"inspector", 0.25F}}},
                                      {0.32F, {{"heads", 0.45F}, {"residual", 0.55F}}}};
    contents.pages.push_back({"explore", "Step by step", "The dataflow, beside the panel that the cursor is in.", six,
                              true, Page::Layout::Calm});
    contents.pages.push_back({"panels", "All six panels", "Step through the model with every panel live.", six});
    for (const auto add :
         {add_start, add_why, add_files, add_models, add_course_menu, add_worksheets, add_compare, add_learning,
          add_training, add_hardware, add_cost, add_course, add_classroom, add_pytorch, add_check})
        add(contents);
    return contents;
}

}  // namespace blockscope
