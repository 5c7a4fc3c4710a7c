#include "app/session/models/shape_run.h"

#include <fmt/core.h>

#include "app/model_files/model_folder.h"
#include "app/session/cost/costing.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

ShapeRun lay_out_shapes(const ShownCost& cost) {
    constexpr Index max_layers = 1024;
    constexpr Index max_heads = 512;
    if (!cost.problem.empty()) return {cost.problem};
    const CostQuery& query = cost.report.query;
    if (query.spec.executed_layers() > max_layers || query.spec.heads > max_heads) {
        return {fmt::format("The dataflow is drawn for up to {} layers, counting each pass, and {} heads.",
                            grouped(max_layers), max_heads)};
    }
    Plan plan = query.plan;
    plan.head_mode = HeadMode::Batched;
    try {
        const auto source = std::make_shared<NamedModel>();
        source->title = cost.report.model.title;
        source->origin = NamedModel::Origin::ConfigOnly;
        const auto run = std::make_shared<Run>(Run{{source, {query.spec, plan}}, {query.spec, plan, {}}});
        run->inference.lay_out({0, query.context});
        return {"", run, {.cursor = std::ssize(run->graph().nodes), .trail = {{no_node, {}}}}};
    } catch (const InputError& error) {
        return {error.what()};
    }
}

std::string reason_for_no_values(const Scene& scene, const ShownCost& cost) {
    if (!cost.problem.empty()) return cost.problem;
    const CostedModel& model = cost.report.model;
    if (model.entry != nullptr)
        return fmt::format("The catalogue holds the shape of {}, not its weights.", model.title);
    try {
        const Scene alone({setting::model.to(scene.get(setting::cost_model))});
        if (scene_for_costing(alone) != alone)
            return why_no_weights(load_model_config(alone.get(setting::model))).value_or(MissingWeights{}).message;
    } catch (const InputError& error) {
        return error.what();
    }
    return "Costing reads a model's shape, not its weights.";
}

}  // namespace

std::shared_ptr<const ShapeRun> shape_run(const View& view) {
    return view.run.remember("shape run " + costing_key(view.scene), [&] { return lay_out_shapes(*shown_cost(view)); });
}

Changes move_to_node(const View& view, NodeId id) {
    return has_values(view.run) ? move_to(view, step_at_or_before(view.graph(), id)) : Changes{};
}

std::shared_ptr<const std::string> why_no_values(const View& view) {
    return view.run.remember("no values " + view.scene.get(setting::cost_model) + shown_cost(view)->problem,
                             [&] { return reason_for_no_values(view.scene, *shown_cost(view)); });
}

}  // namespace blockscope
