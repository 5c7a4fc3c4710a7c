#include "app/figures/variants/variant_figures.h"

#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/training/training_request.h"
#include "app/session/training/twins.h"

namespace blockscope {

std::vector<Figure> variant_figures() {
    return {rewire_figure(), experts_figure(), caches_figure()};
}

std::optional<Chip> train_chip(const View& view) {
    const TaskPtr& task = view.run.source().task;
    if (!task) return std::nullopt;
    return Chip{"Train this wiring",
                {setting::train_task.to(task->name),
                 setting::train_set.to(train_set_text(spec_changes(task->spec, view.run.spec()))),
                 setting::page.to("train"), setting::maximised.reset()},
                false,
                "Opens the Train page, set up to train a new model with these settings on the same task."};
}

}  // namespace blockscope
