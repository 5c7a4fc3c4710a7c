#include "app/figures/basics/number_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

constexpr float narrowest_number = 37;
constexpr float widest_number = 52;

bool is_asked_about(const View& view, const CellRef& ref) {
    return view.scene.has(setting::cell) && view.focus.trail.back() == ref;
}

/// Whether the cell that the scene names is computed from this one.
bool is_operand(const View& view, const CellRef& ref) {
    return view.scene.has(setting::cell) && !is_asked_about(view, ref) && view.focus.lit.contains(ref);
}

template <class CellAt>
void draw_numbers(Canvas& canvas, Rect area, const View& view, Index count, Colour colour, const CellAt& cell_at) {
    const float pitch = area.w / static_cast<float>(count);
    if (pitch >= narrowest_number) {
        for (Index i = 0; i < count; ++i)
            draw_number(canvas, area.cut_left(std::min(pitch, widest_number) - 2, 2), view, cell_at(i), colour);
        return;
    }
    const NodeId node = cell_at(0).node;
    const Rect label = area.cut_right(40, 3);
    if (!view.reached(node)) return canvas.fill(area, canvas.palette.well, 3);
    std::vector<float> values;
    for (Index i = 0; i < count; ++i) values.push_back(view.value(cell_at(i)));
    const float scale = saturating_scale(view, values);
    draw_cells(canvas, area, 1, count, scale, [&](Index /*row*/, Index i) { return values[i]; });
    canvas.text(label, scale_text(view.graph()[node], scale), canvas.tick());
    canvas.hit(area, [area, view, count, cell_at](Point at) {
        const CellRef ref = cell_at(column_under(area, count, at));
        return Hit{select_cell(view, ref), fmt::format("{}: {}\nTeal is negative, and brown positive.",
                                                       cell_text(view.run, ref), number_text(view.value(ref)))};
    });
}

}  // namespace

const BlockRecord& block_of_token(const View& view) {
    return view.graph().calls[view.focus.token_call].blocks[view.focus.block];
}

std::optional<NodeId> tensor_of_block(const View& view, std::string_view name) {
    return view.graph().find(view.focus.token_call, fmt::format("{}.{}", block_of_token(view).name, name));
}

void draw_number(Canvas& canvas, Rect box, const View& view, const CellRef& ref, Colour colour) {
    const Palette& palette = canvas.palette;
    const bool reached = view.reached(ref.node);
    const bool asked = is_asked_about(view, ref);
    const bool marked = asked || is_operand(view, ref);
    canvas.fill(box,
                marked    ? palette.tint(palette.warning, asked ? 0.08F : 0.2F)
                : reached ? palette.tint(colour, 0.08F)
                          : palette.well,
                4);
    if (asked) canvas.outline(box, palette.warning, 2, 4);
    const std::string text = reached ? fixed_text(view.value(ref), 2) : "?";
    TextStyle style = canvas.body().in(reached || asked ? palette.ink : palette.faint_ink).centred();
    if (asked) style = style.bold();
    canvas.text(box.centre(), text, style.sized(style.size * std::min(1.0F, (box.w - 3) / canvas.width(text, style))));
    canvas.hit(box, [view, ref, reached](Point /*at*/) {
        const std::string where = title_of(view.run, ref.node) + ", " + cell_text(view.run, ref);
        // A click would move the cursor, and give away a number that a lesson asks for.
        return reached ? Hit{select_cell(view, ref), where + ": " + number_text(view.value(ref))} : Hit{{}, where};
    });
}

void draw_number_row(Canvas& canvas, Rect area, const View& view, PlaneRef tensor, Index row, Colour colour) {
    draw_numbers(canvas, area, view, view.graph()[tensor.node].shape.columns.size, colour, [tensor, row](Index column) {
        return CellRef{tensor.node, {tensor.plane, row, column}};
    });
}

void draw_number_column(Canvas& canvas, Rect area, const View& view, NodeId matrix, Index column, Colour colour) {
    draw_numbers(canvas, area, view, view.graph()[matrix].shape.rows.size, colour, [matrix, column](Index row) {
        return CellRef{matrix, {0, row, column}};
    });
}

}  // namespace blockscope
