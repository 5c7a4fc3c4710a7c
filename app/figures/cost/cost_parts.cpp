#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/draw/chart/bar.h"
#include "app/figures/cost/cost_figures.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

struct CostPartLook {
    std::string_view short_name;
    Role role;
    std::string_view help;
};

/// In the order of CostPart.
constexpr std::array<CostPartLook, names(CostPart{}).size()> cost_part_looks{{
    {"embeddings", Role::Stream, "Looked up, not multiplied, so they take no FLOPs."},
    {"Q, K, V, out", Role::Attention, "Attention's matrices: stored once, and used in every pass."},
    {"scores, mixing", Role::Attention,
     "Attention over the context. It has no parameters, and is the only work that grows with the text."},
    {"FFN", Role::Ffn, "The feed-forward matrices: stored once, and used in every pass."},
    {"experts", Role::Ffn, "All experts are stored, but a token uses only a few."},
    {"norms", Role::Norm, "Their gains and biases. Their arithmetic is not counted."},
    {"adapter", Role::Stream, "Joins the prelude's output to the stream in every pass."},
    {"exit gate", Role::Stream, "Scores each pass. Its arithmetic is not counted."},
    {"output head", Role::Stream, "Runs once a token. If it is tied, its matrix is counted as the embeddings."},
}};

std::string share_of_total(double share) {
    if (share < 0.001) return "<0.1%";
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 || (share > 0.995 && share < 1) ? 1 : 0);
}

void draw_part_share(Canvas& canvas, Rect cell, Index amount, Index total, Colour colour, float exact_width) {
    if (exact_width > 0) canvas.text(cell.cut_left(exact_width, 8), grouped(amount), canvas.note().right());
    const Rect label = cell.cut_right(36, 3);
    const double share = static_cast<double>(amount) / static_cast<double>(total);
    draw_share_bar(canvas, cell.inset(0, cell.h * 0.22F), share, colour);
    canvas.text(label, amount == 0 ? "–" : share_of_total(share), canvas.tick().right());
}

}  // namespace

void cut_cost_parts(Canvas& canvas, Rect& area, const Cost& cost, bool in_full) {
    const bool exact = in_full && area.w > 680;
    const float name_width = exact ? 170 : 94;
    const float column = (area.w - name_width - 12) / 2;
    const auto exact_width = [&](Index total) {
        return exact ? canvas.width(grouped(total), canvas.note().bold()) + 8 : 0;
    };

    Rect header = area.cut_top(17);
    header.cut_left(name_width);
    const auto heading = [&](Rect cell, std::string_view text, Index total) {
        cell.cut_left(exact ? exact_width(total) + 8 : 0);
        canvas.text(cell, text, canvas.tick().bold());
    };
    heading(header.cut_left(column, 12), "parameters", cost.parameters);
    heading(header, "decode FLOPs", cost.decode_flops);
    const float pitch =
        in_full ? std::clamp((area.h - 6) / static_cast<float>(cost.parts.size() + 1), 22.0F, 40.0F) : 16;
    for (const PartCost& part : cost.parts) {
        const CostPartLook& look = cost_part_looks.at(static_cast<std::size_t>(part.part));
        const Colour colour = canvas.palette.role(look.role);
        Rect row = area.cut_top(pitch);
        canvas.tip(row, fmt::format("{}\n{} parameters, {} FLOPs.", look.help, grouped(part.parameters),
                                    grouped(part.decode_flops)));
        canvas.text(row.cut_left(name_width), exact ? name_of(part.part) : look.short_name, canvas.note().in(colour));
        draw_part_share(canvas, row.cut_left(column, 12), part.parameters, cost.parameters, colour,
                        exact_width(cost.parameters));
        draw_part_share(canvas, row, part.decode_flops, cost.decode_flops, colour, exact_width(cost.decode_flops));
    }
    if (exact) {
        canvas.fill({area.x, area.y, area.w, 1}, canvas.palette.rule);
        Rect row = area.cut_top(pitch);
        const TextStyle style = canvas.note().in(canvas.palette.ink).bold();
        canvas.text(row.cut_left(name_width), "in all", style);
        for (const Index total : {cost.parameters, cost.decode_flops})
            canvas.text(row.cut_left(column, 12).cut_left(exact_width(total)), grouped(total), style.right());
    }
    area.cut_top(6);
}

}  // namespace blockscope
