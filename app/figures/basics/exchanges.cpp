#include <fmt/format.h>

#include <algorithm>

#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// What each device does alone before an all-reduce.
struct LoneWork {
    bool attention = false;
    bool ffn = false;
};

std::vector<LoneWork> work_between_all_reduces(const View& view) {
    std::vector<LoneWork> stretches(1);
    const Range nodes = view.block().nodes;
    for (NodeId id = nodes.first; id < nodes.end(); ++id) {
        const Node& node = view.graph()[id];
        if (node.part == Part::AllReduce) stretches.emplace_back();
        stretches.back().attention = stretches.back().attention || node.part == Part::Mix;
        stretches.back().ffn = stretches.back().ffn || node.part == Part::Activation;
    }
    stretches.pop_back();
    return stretches;
}

float draw_exchanges(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const std::vector<LoneWork> stretches = work_between_all_reduces(view);
    if (stretches.empty())
        return draw_missing(canvas, area,
                            canvas.interactive() ? "One device has nobody to exchange with. Choose two or more."
                                                 : "One device has nobody to exchange with.");
    const Index devices = view.run.plan().devices;
    canvas.text(area.cut_top(22, 12),
                fmt::format("One block stops for {}.", counted(std::ssize(stretches), "all-reduce")),
                canvas.body().sized(15).bold());
    const float lane = std::clamp((area.h - 30) / static_cast<float>(devices), 24.0F, 76.0F);
    Rect lanes = area.cut_top(lane * static_cast<float>(devices), 8);
    const float unit = (lanes.w - 72) / 4;
    const auto for_each_device = [&](Rect column, const auto& draw) {
        for (Index device = 0; device < devices; ++device) draw(column.cut_top(lane).inset(3, lane * 0.1F), device + 1);
    };
    for_each_device(lanes.cut_left(72), [&](Rect box, Index device) {
        canvas.text(box, fmt::format("Device {}", device), canvas.body().bold());
    });
    const auto cut_branch = [&](std::string_view name, Colour colour) {
        for_each_device(lanes.cut_left(unit * 1.25F), [&](Rect box, Index /*device*/) {
            canvas.fill(box, palette.tint(colour, 0.16F), 6);
            canvas.outline(box, colour, 1.5F, 6);
            canvas.text(box, fmt::format("its part of {}", name), canvas.body().in(colour).bold().centred());
        });
    };
    for (const LoneWork& work : stretches) {
        if (work.attention) cut_branch("attention", palette.attention);
        if (work.ffn) cut_branch("the FFN", palette.ffn);
        const Rect bar = lanes.cut_left(unit * 0.75F).inset(3, lane * 0.1F);
        canvas.fill(bar, palette.link, 6);
        canvas.text(bar, "all-reduce", canvas.body().in(palette.card).bold().centred());
        canvas.tip(bar, "Every device waits here, until all hold the sum of their results.");
    }
    canvas.text(area.cut_top(16), "order of the work →", canvas.note().right());
    return area.y;
}

}  // namespace

Figure exchanges_figure() {
    return {"exchanges", "Where the devices must meet",
            "One block over several devices, reduced to its branches and all-reduces.", wiring_subtitle,
            enlarged_figure<draw_exchanges>};
}

}  // namespace blockscope
