#include "app/figures/dataflow/shape_flow.h"

#include <fmt/core.h>

#include "app/draw/text/prose.h"
#include "app/session/cost/costing.h"
#include "app/session/models/shape_run.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string shape_flow_subtitle(const View& view) {
    const auto cost = shown_cost(view);
    if (!cost->problem.empty()) return "cannot be drawn";
    return fmt::format("{} · reading {}", cost->report.model.title, counted(cost->report.query.context, "token"));
}

float draw_shape_flow(Canvas& canvas, Rect area, const View& view) {
    const auto shapes = shape_run(view);
    if (!shapes->run) return area.y + draw_prose(canvas, area, {{shapes->problem, canvas.body()}});
    cut_paragraph(canvas, area,
                  {{"True shapes, no values. ", canvas.body().bold()},
                   {why_no_values(view) + "\n" + shape_text(shown_cost(view)->report.query), canvas.note()}},
                  8);
    return draw_dataflow(canvas, area, {view.scene, *shapes->run, shapes->focus});
}

}  // namespace

Figure shape_flow_figure() {
    return {"shapes",
            "Dataflow without values",
            "The ops of the model that the Cost page counts, each with the shape of its result.",
            shape_flow_subtitle,
            draw_shape_flow,
            false};
}

}  // namespace blockscope
