#include "app/session/models/shape_run.h"

#include <fmt/core.h>

#include "app/session/cost/costing.h"
#include "app/session/runs/stepping.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

ShapeRun lay_out_shapes(const ShownCost& cost) {
    constexpr Index max_layers = 1024;
    constexpr Index max_heads = 512;
    constexpr Index max_experts = 32768;
    if (!cost.problem.empty()) return {cost.problem};
    const CostQuery& query = cost.report.query;
    if (query.spec.executed_layers() > max_layers || query.spec.heads > max_heads) {
        return {fmt::format("The dataflow is drawn for up to {} layers, counting each pass, and {} heads.",
                            grouped(max_layers), max_heads)};
    }
    if (query.spec.executed_layers() * query.spec.experts.count > max_experts)
        return {fmt::format("The dataflow is drawn for up to {} experts in all.", grouped(max_experts))};
    Plan plan = query.plan;
    plan.head_mode = HeadMode::Batched;
    try {
        const auto source = std::make_shared<NamedModel>();
        source->title = cost.report.model.title;
        source->origin = NamedModel::Origin::ConfigOnly;
        const auto run = std::make_shared<Run>(Request{source, {query.spec, plan}}, Inference(query.spec, plan, {}));
        run->inference.lay_out({0, query.context});
        return {"", run, {.cursor = std::ssize(run->graph().nodes), .trail = {{no_node, {}}}}};
    } catch (const InputError& error) {
        return {error.what()};
    }
}

}  // namespace

std::shared_ptr<const ShapeRun> shape_run(const View& view) {
    return view.run.remember("shape run " + costing_key(view.scene) + shown_cost(view)->problem,
                             [&] { return lay_out_shapes(*shown_cost(view)); });
}

Changes move_to_node(const View& view, NodeId id) {
    return has_values(view.run) ? move_to(view, step_at_or_before(view.graph(), id)) : Changes{};
}

std::string why_no_values(const View& view) {
    const auto cost = shown_cost(view);
    if (!cost->problem.empty()) return cost->problem;
    const CostedModel& model = cost->report.model;
    if (model.entry != nullptr)
        return fmt::format("The catalogue holds the shape of {}, not its weights.", model.title);
    return model.why_no_weights.empty() ? "Costing reads a model's shape, not its weights." : model.why_no_weights;
}

}  // namespace blockscope
