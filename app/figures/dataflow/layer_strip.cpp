#include "app/figures/dataflow/layer_strip.h"

#include <fmt/core.h>

#include <cmath>

#include "app/figures/dataflow/flow_box.h"
#include "app/session/models/shape_run.h"

namespace blockscope {
namespace {

/// The cursor's op in another block or, from outside the blocks, that block's end.
Changes move_to_block(const View& view, const BlockRecord& block) {
    NodeId node = shown_for(view, block.stream_out);
    if (view.block().nodes.contains(view.focus.cursor)) {
        const std::string name = block.name + view.cursor().name.substr(view.block().name.size());
        node = view.graph().find(view.focus.call, name).value_or(node);
    }
    return move_to_node(view, node);
}

}  // namespace

void cut_layer_strip(Canvas& canvas, Rect& area, const View& view) {
    constexpr Index fewest_layers = 5;
    const Spec& spec = view.run.spec();
    if (spec.layers < fewest_layers || !canvas.interactive()) return;
    const Palette& palette = canvas.palette;
    const Place& at = view.block().place;
    const Index pass = pass_on_show(view);

    Rect row = area.cut_top(18, 6);
    row.cut_left(canvas.text(row, "Layer", canvas.note()), 8);
    const float pitch = std::min(row.w / static_cast<float>(spec.layers), 100.0F);
    if (pitch <= 0) return;
    const float number = canvas.width(std::to_string(spec.layers), canvas.tick()) + 2;
    const auto stride = static_cast<Index>(std::ceil(number / pitch));
    std::vector<std::pair<Point, Index>> numbers;
    for (const BlockRecord& block : view.call().blocks) {
        if (block.place.stage != Stage::Loop || block.place.pass != pass || block.place.again) continue;
        const Index layer = block.place.layer;
        const Rect cell{row.x + pitch * static_cast<float>(layer), row.y, pitch - (pitch > 6 ? 1.5F : 0), row.h};
        const bool current = at.stage == Stage::Loop && at.layer == layer;
        canvas.fill(cell, current && stride == 1 ? palette.ink : current ? palette.faint_ink : palette.well, 3);
        canvas.hit(cell, [view, &block](Point /*at*/) {
            return Hit{move_to_block(view, block), fmt::format("Go to layer {}.", block.place.layer + 1)};
        });
        if ((layer - at.layer) % stride == 0) numbers.emplace_back(cell.centre(), layer);
    }
    // The numbers come last, because one may be wider than its cell.
    for (const auto& [centre, layer] : numbers) {
        const bool on_ink = stride == 1 && at.stage == Stage::Loop && layer == at.layer;
        canvas.text(centre, std::to_string(layer + 1), canvas.tick().in(on_ink ? palette.card : palette.ink).centred());
    }
}

}  // namespace blockscope
