#include "app/figures/registry/figure.h"
#include "app/figures/training/experiments.h"
#include "app/session/settings/training_settings.h"
#include "engine/train/experiment_list.h"

namespace blockscope {

std::vector<Figure> training_figures() {
    return {
        {"experiments", "Experiments",
         "Many tiny models, each trained from several seeds, to see what wiring, loops and the cache do to accuracy.",
         [](const View& view) { return experiment_named(view.scene.get(setting::experiment)).title; }, draw_experiments,
         false}};
}

}  // namespace blockscope
