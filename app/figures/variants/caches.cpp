#include <fmt/format.h>

#include <algorithm>

#include "app/draw/chart/chart.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chip_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/variants/variant_figures.h"
#include "app/session/cost/cache_kinds.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "app/session/training/twins.h"
#include "engine/base/text.h"
#include "engine/cost/cost_formulas.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

constexpr std::array cache_kinds{CacheKind::Full, CacheKind::Grouped, CacheKind::Windowed, CacheKind::Latent};

/// In the engine's float32.
double bytes_cached(const View& view, const Spec& spec, Index tokens) {
    return static_cast<double>(cost_formulas({spec, {.cache = view.run.plan().cache}, tokens, 32}).cache_bytes.result);
}

std::string what_is_kept(const Spec& spec, CacheKind kind) {
    switch (kind) {
        case CacheKind::Full: return fmt::format("K and V of {}", counted(spec.heads, "head"));
        case CacheKind::Grouped:
            return fmt::format("{} share {}", counted(spec.heads, "head"), counted(spec.kv_heads, "KV head"));
        case CacheKind::Windowed: return fmt::format("the last {} only", counted(spec.window, "token"));
        case CacheKind::Latent: break;
    }
    return fmt::format("{} + {} columns for all", spec.latent.rank, spec.latent.rotary_width);
}

/// A bar for each token, as tall as what it keeps in one layer. `slots` has room for more.
void draw_kept_tokens(Canvas& canvas, Rect strip, const Spec& spec, Index tokens, Index slots, Index tallest,
                      Colour colour) {
    const float pitch = strip.w / static_cast<float>(slots);
    const float height =
        std::max(1.0F, strip.h * static_cast<float>(cached_per_token(spec)) / static_cast<float>(tallest));
    const Index dropped = spec.window > 0 ? std::max<Index>(0, tokens - spec.window) : 0;
    const auto bars = [&](Range some) {
        return Rect{strip.x + pitch * static_cast<float>(some.first), strip.centre().y - height / 2,
                    pitch * static_cast<float>(some.size), height};
    };
    if (dropped > 0)
        canvas.dashed({strip.x, strip.centre().y}, {bars({0, dropped}).right(), strip.centre().y},
                      canvas.palette.faint_ink);
    if (pitch < 5) return canvas.fill(bars({dropped, tokens - dropped}), colour);
    for (Index token = dropped; token < tokens; ++token) canvas.fill(bars({token, 1}).inset(1, 0), colour, 2);
}

void cut_cache_rows(Canvas& canvas, Rect& area, const View& view, float row_height) {
    const Palette& palette = canvas.palette;
    const Spec& own = view.run.spec();
    const Index tokens = view.call().tokens.end();
    const Index slots = (tokens / 4 + 1) * 4;
    Index tallest = 0;
    for (const CacheKind kind : cache_kinds) tallest = std::max(tallest, cached_per_token(with_cache_kind(own, kind)));
    Rect strip;
    for (const CacheKind kind : cache_kinds) {
        const Spec spec = with_cache_kind(own, kind);
        const bool is_open = spec == own;
        const Rect row = area.cut_top(row_height, 3);
        canvas.outline(row, is_open ? palette.attention : palette.rule, is_open ? 2 : 1, 5);
        canvas.hit(row, [view, spec, is_open](Point /*at*/) {
            Changes changes = changes_to_rewire(view, view.run.source(), spec);
            changes.push_back(setting::devices.reset());
            return Hit{
                is_open ? Changes{} : changes,
                fmt::format("A token keeps {} in each layer.\n{}", counted(cached_per_token(spec), "number"),
                            is_open ? "The open model has this cache." : "Click to give the open model this cache.")};
        });
        strip = row.inset(8, 4);
        Rect words = strip.cut_left(std::min(150.0F, strip.w * 0.36F), 6).inset(0, (strip.h - 32) / 2);
        canvas.text(words.cut_top(17), name_of(kind), canvas.body().bold());
        canvas.text(words, what_is_kept(spec, kind), canvas.tick());
        canvas.text(strip.cut_right(66, 4), format_bytes(bytes_cached(view, spec, tokens)),
                    canvas.body().bold().right());
        draw_kept_tokens(canvas, strip, spec, tokens, slots, tallest,
                         palette.tint(palette.attention, is_open ? 1 : 0.5F));
    }
    label_columns(canvas, {strip.x, area.y - 2, strip.w * static_cast<float>(tokens) / static_cast<float>(slots), 0},
                  view, {Axis::Token, tokens});
    area.cut_top(column_label_height + 4);
}

void draw_growth_of_caches(Canvas& canvas, Rect area, const View& view) {
    const Index now = view.call().tokens.end();
    const Index last = std::max<Index>(24, (now / 8 + 1) * 8);
    Chart chart{{.title = "tokens", .integer = true}, {.binary = true, .integer = true, .format = format_bytes}};
    for (const CacheKind kind : cache_kinds) {
        const Spec spec = with_cache_kind(view.run.spec(), kind);
        const auto point = [&](Index tokens) {
            return ChartPoint{static_cast<double>(tokens), bytes_cached(view, spec, tokens)};
        };
        const Colour colour = spec == view.run.spec() ? canvas.palette.attention : canvas.palette.soft_ink;
        // A line is straight but for a bend at the window.
        chart.series.push_back({std::string(name_of(kind)),
                                colour,
                                {{0, 0}, point(spec.window > 0 ? std::min(spec.window, last) : last), point(last)}});
        chart.markers.push_back({point(now), "", colour});
    }
    draw_chart(canvas, area, chart);
}

float draw_caches(Canvas& canvas, Rect area, const View& view) {
    const std::string finished = view.run.why_finished();
    std::vector<ChipGroup> groups{
        {"",
         {{"One more token", finished.empty() ? decode_next(view.run) : Changes{}, false,
           finished.empty() ? "Decodes the next token, which every cache then holds." : finished}}}};
    if (const std::optional<Chip> train = train_chip(view)) groups.push_back({"", {*train}});
    if (canvas.interactive()) cut_chip_groups(canvas, area, groups);
    cut_caption(
        canvas, area,
        fmt::format("Four ways to cache {}, at this model's shape.", counted(view.call().tokens.end(), "token")),
        "A bar is as tall as what its token keeps. The sizes count all layers, in 32-bit numbers.");
    cut_cache_rows(canvas, area, view, std::clamp(area.h * 0.13F, 42.0F, 70.0F));
    draw_growth_of_caches(canvas, area.cut_top(std::clamp(area.h, 130.0F, 300.0F)), view);
    return area.y;
}

}  // namespace

Figure caches_figure() {
    return {"caches", "Smaller caches",
            "Full, grouped-query, sliding-window and latent attention, by what each keeps of a token.",
            fixed_subtitle("What must a token leave behind?"), magnified_figure<draw_caches>};
}

}  // namespace blockscope
