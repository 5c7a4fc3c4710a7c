#include <fmt/format.h>

#include <algorithm>

#include "app/draw/text/prose.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A branch's matmuls in the block on show.
Index branch_flops(const View& view, Role branch) {
    const Range nodes = view.block().nodes;
    Index flops = 0;
    for (NodeId id = nodes.first; id < nodes.end(); ++id)
        flops += view.graph()[id].branch == branch ? view.graph().flops(id) : 0;
    return flops;
}

float draw_overlap(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    if (view.run.plan().projection != Plan{}.projection)
        return draw_missing(canvas, area,
                            "A fused matmul serves both branches. Keep the matrices separate for this picture.");
    const Index attention = branch_flops(view, Role::Attention);
    const Index ffn = branch_flops(view, Role::Ffn);
    const float share = static_cast<float>(attention) / static_cast<float>(std::max<Index>(attention + ffn, 1));
    const float lane = std::clamp((area.h - 110) / 4, 24.0F, 38.0F);
    const float left = area.x + 72;
    const float span = area.right() - left;
    const auto draw_work = [&](Rect row, float start, float length, std::string_view name, Colour colour) {
        const Rect box = Rect{left + span * start, row.y, span * length, row.h}.inset(1);
        canvas.fill(box, colour, 5);
        canvas.text(box, name, canvas.body().sized(14).in(palette.card).bold().centred());
    };
    for (const bool parallel : {false, true}) {
        canvas.text(Point{area.x, area.y + lane}, parallel ? "Parallel" : "Serial", canvas.body().sized(15).bold());
        draw_work(area.cut_top(lane), 0, share, "Attention", palette.attention);
        draw_work(area.cut_top(lane, 18), parallel ? 0 : share, 1 - share, "FFN", palette.ffn);
    }
    const Rect axis = area.cut_top(18, 8);
    canvas.line({{left, axis.y}, {axis.right() - 4, axis.y}}, palette.soft_ink);
    canvas.arrow_head({left, axis.y}, {axis.right(), axis.y}, palette.soft_ink);
    canvas.text(Point{axis.right(), axis.bottom() - 6}, "time, in the best case", canvas.note().right());
    cut_paragraph(canvas, area,
                  {{fmt::format("The lengths are counted, not measured. For {} of this model, attention needs {} "
                                "multiplications and additions, and the FFN {}.",
                                counted(view.call().tokens.size, "token"), grouped(attention), grouped(ffn)),
                    canvas.note()}});
    return area.y;
}

}  // namespace

Figure overlap_figure() {
    return {"overlap", "One after the other, or together",
            "When each branch of this block could run, in a serial and in a parallel wiring.",
            fixed_subtitle("the earliest that each can start"), enlarged_figure<draw_overlap>};
}

}  // namespace blockscope
