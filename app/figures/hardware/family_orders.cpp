#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/session/runs/number_text.h"
#include "engine/model/fused_order.h"

namespace blockscope {
namespace {

struct FamilyOrder {
    /// Neighbouring heads of one matrix. `heads` count from 1; the FFN has none.
    struct Band {
        Part matrix = Part::Query;
        Range heads;
        Index columns = 0;
    };
    std::string family;
    std::string description;
    std::vector<Band> bands;
};

void add_loader_order(std::vector<FamilyOrder>& orders, const std::string& title, std::string_view family,
                      const Spec& spec) {
    const std::optional<FusedOrder> order = fused_order(family, spec);
    if (!order) return;
    std::vector<FamilyOrder::Band> bands;
    for (const FusedRun& run : order->runs) {
        const Part matrix = run.role == QkvRole::Query ? Part::Query
                            : run.role == QkvRole::Key ? Part::Key
                                                       : Part::Value;
        if (bands.empty() || bands.back().matrix != matrix) bands.push_back({matrix, {run.head + 1, 0}});
        ++bands.back().heads.size;
        bands.back().columns += run.columns.size;
    }
    orders.push_back({title, std::string(order->description), bands});
}

/// Its V2 layer, whose FFN is four times as wide as Q. No loader here reads it.
FamilyOrder mesh_transformer_order(Index heads, Index shards) {
    FamilyOrder order{"Mesh Transformer JAX", "V2 layer, per shard: q v k ffn"};
    const Index share = heads / shards;
    for (Index shard = 0; shard < shards; ++shard) {
        for (const Part matrix : {Part::Query, Part::Value, Part::Key})
            order.bands.push_back({matrix, {shard * share + 1, share}, share});
        order.bands.push_back({Part::FfnUp, {}, 4 * share});
    }
    return order;
}

std::vector<FamilyOrder> family_orders(const Model& open) {
    const Spec example{.heads = 8, .kv_heads = 8};
    std::vector<FamilyOrder> orders;
    add_loader_order(orders, "This checkpoint", open.family, open.spec);
    add_loader_order(orders, "GPT-2", "gpt2", example);
    add_loader_order(orders, "GPT-NeoX, Pythia", "gpt_neox", example);
    add_loader_order(orders, "CodeGen", "codegen", example);
    add_loader_order(orders, "Falcon", "falcon", {.heads = 8, .kv_heads = 2});
    orders.push_back(mesh_transformer_order(example.heads, 2));
    return orders;
}

void draw_family_bands(Canvas& canvas, Rect bar, const FamilyOrder& order) {
    Index total = 0;
    for (const FamilyOrder::Band& band : order.bands) total += band.columns;
    Index column = 0;
    for (const FamilyOrder::Band& band : order.bands) {
        draw_column_band(canvas, span_of_columns(bar, {column, band.columns}, total), band.matrix,
                         band.heads.size > 0 ? range_text(band.heads) : "");
        column += band.columns;
    }
    canvas.tip(bar, fmt::format("{}: {}. Numbers are heads.", order.family, order.description));
}

}  // namespace

void cut_stored_order(Canvas& canvas, Rect& area, const Model& open) {
    std::vector<FamilyOrder> orders;
    add_loader_order(orders, "This checkpoint", open.family, open.spec);
    if (orders.empty()) return;
    const bool wide = area.w >= 700;
    Rect words = area.cut_top(wide ? 17 : 14, wide ? 6 : 1);
    const Rect bar = wide ? words.cut_right(words.w - 330, 8) : area.cut_top(13, 3);
    canvas.text(words, "Stored as one matrix, " + orders[0].description, canvas.tick());
    draw_family_bands(canvas, bar, orders[0]);
}

void cut_family_orders(Canvas& canvas, Rect& area, const Model& open) {
    cut_paragraph(
        canvas, area,
        {{"Real families' orders  ", canvas.body().bold()},
         {"Numbers are heads, 8 in each example. Only Mesh Transformer JAX fuses the FFN too.", canvas.note()}});
    const bool wide = area.w >= 700;
    const std::vector<FamilyOrder> orders = family_orders(open);
    const float height = std::clamp(area.h / static_cast<float>(orders.size()) - 3, 16.0F, 32.0F);
    for (const FamilyOrder& order : orders) {
        Rect words = area.cut_top(wide ? height : 18, wide ? 3 : 0);
        const Rect bar = wide ? words.cut_right(words.w - 320) : area.cut_top(17, 4);
        canvas.text(words.cut_left(140), order.family, canvas.note().in(canvas.palette.ink));
        canvas.text(words, order.description, canvas.tick());
        draw_family_bands(canvas, bar, order);
    }
}

}  // namespace blockscope
