#include "app/figures/basics/basics_figures.h"
#include "app/figures/basics/number_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"

namespace blockscope {
namespace {

float draw_additions(Canvas& canvas, Rect area, const View& view) {
    const Palette& palette = canvas.palette;
    const BlockRecord& block = block_of_token(view);
    const std::optional<NodeId> middle = tensor_of_block(view, "resid_mid");
    const float pitch = std::clamp((area.h - 34) / 5, 26.0F, 44.0F);
    const auto cut_row = [&](std::string_view sign, std::string_view label, NodeId node, Colour colour) {
        if (node == no_node) return;
        Rect row = area.cut_top(pitch).inset(0, std::max(2.0F, pitch / 2 - 15));
        const TextStyle style = canvas.body().sized(14).in(colour).bold();
        canvas.text(row.cut_left(190, 6), label, style.right());
        canvas.text(row.cut_left(22, 4), sign, style.sized(18).in(palette.ink).centred());
        draw_number_row(canvas, row, view, {node}, view.focus.token_row, colour);
    };
    canvas.text(area.cut_top(22, 10), "The row of " + quoted_token(view) + " on its way through the block",
                canvas.body().sized(15).bold());
    cut_row("", "x, the stream going in", block.stream_in, palette.stream);
    cut_row("+", "attention's output", block.attention_out, palette.attention);
    cut_row("=", "x′, the stream in between", middle.value_or(no_node), palette.stream);
    cut_row("+", "the FFN's output", block.ffn_out, palette.ffn);
    cut_row(view.run.plan().mistake == Plan{}.mistake ? "=" : "→", "y, the stream coming out", block.stream_out,
            palette.stream);
    return area.y;
}

}  // namespace

Figure additions_figure() {
    return {"additions", "What a block adds",
            "The chosen token's stream, and what each branch of one block adds to it.", block_and_token,
            enlarged_figure<draw_additions>};
}

}  // namespace blockscope
