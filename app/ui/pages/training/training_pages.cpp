#include "app/ui/pages/training/training_panels.h"

namespace blockscope {

void add_training(Contents& contents) {
    for (const auto make : {make_train_panel, make_experiments_panel}) {
        const Panel& panel = *contents.panels.emplace_back(make());
        contents.pages.push_back({panel.id, panel.title, panel.help, {{1, {{panel.id}}}}, false});
    }
}

}  // namespace blockscope
