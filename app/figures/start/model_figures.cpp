#include "app/figures/start/model_figures.h"

#include <fmt/core.h>

#include "app/session/analyses/task_score.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"
#include "engine/cost/cost.h"

namespace blockscope {
namespace {

struct ModelFigure {
    std::string number;
    std::string label;
    std::string tip;
};

ModelFigure accuracy_figure(const View& view) {
    const Run& run = view.run;
    const Task& task = *run.source().task;
    const std::string tip =
        fmt::format("Accuracy {}, over {}.", task.accuracy_note, counted(test_examples, "test example"));
    const std::string label = task.scoring == Scoring::Skills ? "right on new sentences" : "right on test examples";
    if (run.request.setup.spec == run.source().model.spec && run.plan() == Plan{} && !run.request.setup.intervenes())
        return {fixed_text(100 * run.source().model.training.value().accuracy, 1) + "%", label, tip};
    const Finding<Evaluation> score = task_score(run, view.scheduler);
    if (score.current) return {fixed_text(100 * score.value->accuracy, 1) + "%", label, tip};
    return {score.waiting() ? "…" : "no score", label, score.waiting() ? "It is being measured." : score.problem};
}

}  // namespace

void draw_model_figures(Canvas& canvas, Rect row, const View& view) {
    const Run& run = view.run;
    const auto cost_at = [&](Index context) {
        return run.remember(fmt::format("cost at {}", context), [&] {
            return cost_of({.spec = run.spec(), .plan = run.plan(), .context = context, .cache_bits = 32});
        });
    };
    const Index context = view.focus.token + 1;
    std::vector<ModelFigure> figures{
        {grouped(cost_at(1)->parameters), "parameters",
         "The numbers that training sets. The Cost page shows where they are."},
        {grouped(cost_at(context)->decode_flops), "FLOPs for this word",
         fmt::format(
             "The multiplications and additions in the matrix products for token {}. The Cost page has the formula.",
             context)},
        {grouped(cost_at(1)->cache_bytes) + " B", "of cache for each word",
         "The keys and values that are kept for later words to look at, at 4 bytes a number."}};
    if (run.source().task) figures.push_back(accuracy_figure(view));
    const float width = row.w / static_cast<float>(figures.size());
    for (const ModelFigure& figure : figures) {
        Rect box = row.cut_left(width - 6, 6);
        canvas.tip(box, figure.tip);
        canvas.text(box.cut_top(26), figure.number, canvas.body().sized(width > 150 ? 22 : 16).bold());
        canvas.text(box, figure.label, canvas.note().sized(width > 150 ? 13 : 11));
    }
}

}  // namespace blockscope
