#include "app/figures/hardware/fusion_counts.h"

#include <fmt/core.h>

#include <array>

#include "app/draw/text/prose.h"
#include "app/figures/hardware/pieces.h"
#include "engine/base/text.h"
#include "engine/cost/fusion.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

struct WiringCounts {
    Block block = Block::Serial;
    BlockCounts separate;
    BlockCounts fused;
    BlockCounts fully_fused;

    std::array<Index, 7> rows() const {
        return {fused.norms, separate.input_matmuls,  fused.input_matmuls, fully_fused.weight_matmuls,
                fused.flops, fused.matrix_parameters, fused.parameters};
    }
};

std::vector<WiringCounts> count_wirings(Spec spec, Range tokens) {
    std::vector<WiringCounts> counts;
    for (const Block block : {Block::Serial, Block::ParallelTwoNorms, Block::Parallel}) {
        spec.block = block;
        counts.push_back({block, count_block(spec, {}, tokens),
                          count_block(spec, {.projection = Projection::Fused}, tokens),
                          count_block(spec, {.projection = Projection::FullyFused}, tokens)});
    }
    return counts;
}

}  // namespace

void draw_count_table(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const Range tokens = view.call().tokens;
    const auto wirings = view.run.remember(fmt::format("wiring counts {} {}", view.focus.call, view.focus.block),
                                           [&] { return count_wirings(view.layer(), tokens); });
    const std::array<std::pair<std::string, std::string>, 7> labels{{
        {"Norms", "Norm ops in one block."},
        {"Input matmuls, separate", "Matmuls that read a norm's output. Two more write to the stream."},
        {"Input matmuls, fused", "The same, with all joined that read the same vector."},
        {"All matmuls, fully fused",
         "All of the block's matmuls with weights, if the two that write to the stream are joined too where they can "
         "be."},
        {"FLOPs for " + counted(tokens.size, "token"),
         "Of all the block's matrix products; a multiply-add counts as 2."},
        {"Matrix parameters", "The numbers in the block's matrices."},
        {"All parameters", "With the norms' own, and any biases."},
    }};
    area.h = count_table_height;
    const float column_width = std::min(110.0F, (area.w - 150) / 3);
    Rect names = area.cut_left(std::min(190.0F, area.w - 3 * column_width));
    const Rect corner = names.cut_top(count_row_height, 4);
    canvas.tip(corner, "Counted on the graph of one block on one device, built at this model's shape for each wiring.");
    canvas.text(corner, "One block", canvas.body().bold());
    for (const auto& [label, tip] : labels) {
        const Rect cell = names.cut_top(count_row_height);
        canvas.tip(cell, tip);
        canvas.text(cell, label, canvas.note());
    }

    const std::vector<Chip> headings = block_chips(view.run).chips;
    for (std::size_t i = 0; i < wirings->size(); ++i) {
        Rect column = area.cut_left(column_width);
        if (headings[i].active) canvas.fill(column, palette.well, 5);
        canvas.hit(column,
                   Hit{headings[i].changes, "Counts below the serial block's are in bold. Click to run this wiring."});
        column = column.inset(5, 0);
        write_fitting(canvas, column.cut_top(count_row_height, 4), {headings[i].label, "2 norms"},
                      canvas.note().in(palette.ink).bold().right());
        const auto counts = (*wirings)[i].rows();
        for (std::size_t row = 0; row < counts.size(); ++row) {
            const TextStyle style = canvas.note().in(palette.ink).right();
            write_fitting(canvas, column.cut_top(count_row_height),
                          {grouped(counts.at(row)), format_count(static_cast<double>(counts.at(row)))},
                          counts.at(row) < wirings->front().rows().at(row) ? style.bold() : style);
        }
    }
    canvas.fill({corner.x, corner.bottom() + 1, area.x - corner.x, 1}, palette.rule);
}

}  // namespace blockscope
