#include "app/figures/compare/part_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/draw/heatmap/change_marks.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/session/compare/comparison.h"
#include "app/session/compare/interventions.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/compare_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float tile_height = 26;
constexpr float tile_gap = 4;
constexpr float norm_tile_width = 112;
constexpr float norm_pair_width = 170;
constexpr float head_tile_width = 28;
constexpr std::string_view shared_norm_help = "Attention and the FFN both read this norm, so scaling it hits both.";
constexpr std::string_view attention_norm_help = "Only attention reads this norm.";
constexpr std::string_view ffn_norm_help = "Only the FFN reads this norm.";

std::string layer_title(Stage stage, Index layer) {
    return fmt::format("{} {}", stage == Stage::Loop ? "Layer" : stage == Stage::Coda ? "Coda" : "Prelude", layer + 1);
}

bool head_changed(const Run& run, const PlaneRef& output) {
    if (!is_changed(run, output.node)) return false;
    const Index rows = run.graph()[output.node].shape.rows.size;
    const auto first = run.with_baseline->forward[output.node].row_differs.begin() + output.plane * rows;
    return std::find(first, first + rows, true) != first + rows;
}

/// The model's layers as tiles to click: each branch on a line, after the norm that it reads.
class PartMap {
public:
    PartMap(Canvas& canvas, const View& view, Index pass) : canvas_(canvas), view_(view), pass_(pass) {}

    void cut_layer(Rect& area, Stage stage, Index layer) {
        const float top = area.y + (spec_.distinct_layers() > 1 ? 17 : 0);
        const float left = area.x + norm_tile_width + 14;
        const float branch_width = 76;
        const float heads_left = left + branch_width + tile_gap;
        const float right = area.right();
        const auto across = std::max<Index>(1, static_cast<Index>((right - heads_left + 2) / (head_tile_width + 2)));
        const Index head_lines = (spec_.heads + across - 1) / across;
        const Rect attention{left, top, branch_width, tile_height};
        const Rect ffn{left, top + (tile_height + tile_gap) * static_cast<float>(head_lines), branch_width,
                       tile_height};
        const float bottom = ffn.bottom() + (spec_.sandwich_norms ? tile_height + tile_gap : 0);
        const Rect whole = area.cut_top(bottom - area.y, 6);
        if (!canvas_.shows(whole)) return;

        if (spec_.distinct_layers() > 1)
            canvas_.text(Point{whole.x, whole.y + 7}, layer_title(stage, layer), canvas_.tick().bold());
        const std::string stem = layer_name(stage, layer);
        if (!spec_.pre_norms) {
            canvas_.text(Rect{whole.x, top, norm_tile_width, ffn.bottom() - top}, "no norm", canvas_.note().centred());
        } else if (layer_spec(spec_, stage, layer).shares_norm()) {
            draw_norm({whole.x, top, norm_tile_width, ffn.bottom() - top}, stem + ".attn.norm", "shared norm",
                      shared_norm_help);
        } else {
            draw_norm({whole.x, top, norm_tile_width, tile_height}, stem + ".attn.norm", "norm", attention_norm_help);
            draw_norm({whole.x, ffn.y, norm_tile_width, tile_height}, stem + ".ffn.norm", "norm", ffn_norm_help);
        }
        for (const Rect& branch : {attention, ffn}) {
            const Point from{whole.x + norm_tile_width, branch.centre().y};
            canvas_.line({from, {branch.x - 3, from.y}}, palette_.norm, 1.4F);
            canvas_.arrow_head(from, {branch.x - 1, from.y}, palette_.norm, 5);
        }
        draw_part(attention, {stage, layer, "attn", pass_}, -1);
        draw_part(ffn, {stage, layer, "ffn", pass_}, -1);
        for (Index head = 0; head < spec_.heads; ++head) {
            const Index line = head / across;
            draw_head({heads_left + (head_tile_width + 2) * static_cast<float>(head % across),
                       top + (tile_height + tile_gap) * static_cast<float>(line), head_tile_width, tile_height},
                      stage, layer, head);
        }
        if (spec_.sandwich_norms) draw_sandwich_norms({whole.x, ffn.bottom() + tile_gap, whole.w, tile_height}, stem);
    }

    /// A layer on one line, without its norms, for a deep model.
    void cut_brief_layer(Rect& area, Stage stage, Index layer) {
        constexpr float pitch = 19;
        const float names = spec_.distinct_layers() > spec_.layers ? 60 : 50;
        const float branch = std::clamp(area.w * 0.09F, 32.0F, 70.0F);
        const float room = std::max(pitch, area.w - names - 2 * branch - 9);
        const auto max = static_cast<Index>(room / pitch);
        const Index lines = (spec_.heads + max - 1) / max;
        const Index across = (spec_.heads + lines - 1) / lines;
        Rect whole = area.cut_top(pitch * static_cast<float>(lines) - 2, 2);
        if (!canvas_.shows(whole)) return;

        const Place& shown = view_.block().place;
        const bool current = shown.stage == stage && shown.layer == layer;
        const Rect name = whole.cut_left(names);
        canvas_.text(name, layer_title(stage, layer),
                     current ? canvas_.tick().in(palette_.ink).bold() : canvas_.tick());
        for (const BlockRecord& block : view_.call().blocks) {
            const Place& place = block.place;
            if (place.stage != stage || place.layer != layer || place.pass > std::max<Index>(0, shown.pass)) continue;
            canvas_.hit(name, Hit{move_to_node(view_, block.stream_out),
                                  "Go to this layer. Its norms are then under this table."});
        }
        draw_part(whole.cut_left(branch, 3), {stage, layer, "attn", pass_}, -1);
        const float width = std::min(room / static_cast<float>(across), 36.0F);
        const Rect heads = whole.cut_left(width * static_cast<float>(across), 6);
        draw_part(whole.cut_left(branch), {stage, layer, "ffn", pass_}, -1);
        for (Index head = 0; head < spec_.heads; ++head) {
            const Index line = head / across;
            draw_head({heads.x + width * static_cast<float>(head % across), heads.y + pitch * static_cast<float>(line),
                       width - 1.5F, pitch - 2},
                      stage, layer, head);
        }
    }

    /// The norms of the cursor's layer, which brief layers leave out.
    void cut_current_norms(Rect& area) {
        const Place& place = view_.block().place;
        const std::string stem = layer_name(place.stage, place.layer);
        area.cut_top(3);
        canvas_.text(area.cut_top(14, 3), layer_title(place.stage, place.layer) + "'s norms", canvas_.tick().bold());
        Rect line = area.cut_top(tile_height, tile_gap);
        const float width = std::min(norm_pair_width, (line.w - tile_gap) / 2);
        if (!spec_.pre_norms) {
            canvas_.text(line, "Its branches read the stream without a norm.", canvas_.note());
        } else if (view_.layer().shares_norm()) {
            draw_norm(line.cut_left(width), stem + ".attn.norm", "shared norm", shared_norm_help);
        } else {
            draw_norm(line.cut_left(width, tile_gap), stem + ".attn.norm", "attention's", attention_norm_help);
            draw_norm(line.cut_left(width), stem + ".ffn.norm", "FFN's", ffn_norm_help);
        }
        if (spec_.sandwich_norms) draw_sandwich_norms(area.cut_top(tile_height, tile_gap), stem);
    }

    void draw_norm(Rect tile, const std::string& norm, std::string_view label, std::string_view help) {
        constexpr std::array factors{0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0};
        const double factor = gain_factor(view_.run, norm);
        canvas_.fill(tile, palette_.tint(palette_.norm, factor == 1 ? 0.06F : 0.22F), 5);
        canvas_.outline(tile, palette_.norm, factor == 1 ? 1 : 2.2F, 5);
        canvas_.tip(tile, fmt::format("{} − and + scale its gain{}.", help, spec_.loops > 1 ? ", in every pass" : ""));
        const TextStyle style = canvas_.note().in(palette_.norm).bold().centred();
        const bool tall = tile.h > 1.5F * tile_height;
        if (tall) {
            tile = tile.inset(0, (tile.h - tile_height - 18) / 2);
            canvas_.text(tile.cut_top(18), label, style);
        }
        const auto step = [&](Rect button, std::string_view sign, std::optional<double> next) {
            if (!canvas_.interactive()) return;
            canvas_.text(button, sign, canvas_.body().in(next ? palette_.ink : palette_.faint_ink).centred());
            if (next)
                canvas_.hit(button, Hit{set_gain(view_.run, norm, *next),
                                        fmt::format("Gain × {}. {}", number_text(*next), help)});
        };
        const auto below = std::lower_bound(factors.begin(), factors.end(), factor);
        const auto above = std::upper_bound(factors.begin(), factors.end(), factor);
        step(tile.cut_left(20), "−", below == factors.begin() ? std::nullopt : std::optional(*(below - 1)));
        step(tile.cut_right(20), "+", above == factors.end() ? std::nullopt : std::optional(*above));
        canvas_.text(tile, fmt::format("{} ×{}", tall ? "gain" : label, number_text(factor)), style);
    }

private:
    void draw_sandwich_norms(Rect line, const std::string& stem) {
        const float width = std::min(norm_pair_width, (line.w - tile_gap) / 2);
        draw_norm(line.cut_left(width, tile_gap), stem + ".attn.out_norm", "after attention",
                  "The sandwich norm on attention's output.");
        draw_norm(line.cut_left(width), stem + ".ffn.out_norm", "after FFN", "The sandwich norm on the FFN's output.");
    }

    void draw_head(Rect tile, Stage stage, Index layer, Index head) {
        draw_part(tile, {stage, layer, fmt::format("attn.head{}", head + 1), pass_}, head);
    }

    bool changed(const MutablePart& part, Index head) const {
        const std::vector<BlockRecord>& blocks = view_.call().blocks;
        return view_.run.with_baseline && std::any_of(blocks.begin(), blocks.end(), [&](const BlockRecord& block) {
                   const Place& place = block.place;
                   if (place.stage != part.stage || place.layer != part.layer) return false;
                   if (place.stage == Stage::Loop && pass_ >= 0 && place.pass != pass_) return false;
                   return head >= 0 ? head_changed(view_.run, block.heads[head].output)
                                    : output_changed(view_, block, part.part);
               });
    }

    /// `head` is −1 for a whole branch.
    void draw_part(Rect tile, const MutablePart& part, Index head) {
        const bool ffn = part.part == "ffn";
        const std::string number = std::to_string(head + 1);
        const std::string name = head >= 0 ? "Head " + number : ffn ? "FFN" : "Attention";
        const Colour colour = head >= 0 ? palette_.head(head) : ffn ? palette_.ffn : palette_.attention;
        const bool off = is_wholly_muted(view_.run, part);
        std::vector<std::string> passes;
        for (const Index pass : muted_passes(view_.run, part)) passes.push_back(std::to_string(pass + 1));
        const bool brief = tile.h < tile_height;
        canvas_.fill(tile, off ? palette_.well : palette_.tint(colour, brief ? 0.28F : 0.14F), brief ? 0 : 5);
        if (!brief) canvas_.outline(tile, off ? palette_.faint_ink : colour, 1.2F, 5);

        write_fitting(
            canvas_, tile,
            {head < 0 ? name
             : brief  ? number
                      : "h" + number,
             head < 0 ? "Attn" : number},
            (brief ? canvas_.tick() : canvas_.note().bold()).in(off ? palette_.soft_ink : palette_.ink).centred());
        // Crossed out if it is off, and struck once if it is off in some of the passes.
        const Rect cross = tile.inset(3);
        if (!passes.empty()) canvas_.line({{cross.x, cross.bottom()}, {cross.right(), cross.y}}, palette_.bad, 1.5F);
        if (off) canvas_.line({{cross.x, cross.y}, {cross.right(), cross.bottom()}}, palette_.bad, 1.5F);
        const bool differs = changed(part, head);
        if (differs) mark_changed_corner(canvas_, tile.inset(brief ? 0 : 1.5F), brief ? 5 : 7, palette_.ink);

        const std::string state = off              ? " is muted. Click to let it run again."
                                  : passes.empty() ? ": click to replace its output by zeros."
                                                   : " is muted in pass " + listed(passes, "and") + ". Click for all.";
        const std::string tip = name + state + (differs && !off ? "\nThe interventions have changed its output." : "");
        canvas_.hit(tile, [&run = view_.run, part, tip](Point /*at*/) { return Hit{toggle_mute(run, part), tip}; });
    }

    Canvas& canvas_;
    const View& view_;
    const Palette& palette_ = canvas_.palette;
    const Spec& spec_ = view_.run.spec();
    /// −1 for every pass.
    Index pass_;
};

}  // namespace

bool output_changed(const View& view, const BlockRecord& block, std::string_view branch) {
    const std::optional<NodeId> out = view.graph().find(view.focus.call, fmt::format("{}.{}.out", block.name, branch));
    return out && is_changed(view.run, *out);
}

void cut_part_map(Canvas& canvas, Rect& area, const View& view) {
    const Spec& spec = view.run.spec();
    cut_section(canvas, area, canvas.interactive() ? "Click a part to mute it" : "Parts",
                "A muted part's output is replaced by zeros. The numbered tiles are attention's heads.");
    area.cut_top(2);
    const Index chosen = view.scene.get(setting::mute_pass) <= spec.loops ? view.scene.get(setting::mute_pass) : 0;
    if (spec.loops > 1) {
        std::vector<std::pair<Index, std::string>> passes{{0, "Every pass"}};
        for (Index pass = 1; pass <= spec.loops; ++pass)
            passes.emplace_back(pass, (spec.loops > 4 && canvas.interactive() ? "" : "Pass ") + std::to_string(pass));
        cut_chip_rows(canvas, area, "", setting_chips(setting::mute_pass, chosen, passes));
        area.cut_top(2);
    }
    PartMap map(canvas, view, chosen - 1);
    const bool deep = spec.distinct_layers() > 3;
    const auto cut_layers = [&](Stage stage, Index count) {
        for (Index layer = 0; layer < count; ++layer) {
            if (spec.rewiring.skipped.contains(spec.layers_of(stage).first + layer)) continue;
            deep ? map.cut_brief_layer(area, stage, layer) : map.cut_layer(area, stage, layer);
        }
    };
    cut_layers(Stage::Prelude, spec.prelude_layers);
    cut_layers(Stage::Loop, spec.layers);
    cut_layers(Stage::Coda, spec.coda_layers);
    if (deep) map.cut_current_norms(area);
    Rect line = area.cut_top(tile_height, 5);
    map.draw_norm(line.cut_left(deep ? norm_pair_width : 150), "final_norm", "final norm",
                  spec.norm_between_passes && spec.loops > 1 ? "This norm runs between passes and before the output."
                                                             : "The output head reads this norm.");
    if (view.run.with_baseline) cut_change_key(canvas, line);
}

}  // namespace blockscope
