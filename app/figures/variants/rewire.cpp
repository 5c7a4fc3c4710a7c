#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/variants/rewire_clicks.h"
#include "app/figures/variants/variant_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/models/start_scene.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "engine/cost/cost_formulas.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

/// A rise of the loss from each of these on has the next colour.
constexpr std::array loss_steps{0.05, 0.2, 0.5, 1.0};
constexpr float row_name_width = 96;

/// By the two decimals that a cell shows, so that equal numbers have equal colours.
Index step_of_rise(double rise) {
    return std::ranges::upper_bound(loss_steps, std::round(100 * rise) / 100) - loss_steps.begin();
}

Colour rise_colour(const Palette& palette, double rise) {
    const Index step = step_of_rise(rise);
    return step == 0 ? palette.well : palette.tint(palette.ink, 0.22F * static_cast<float>(step));
}

/// One column for each distinct layer, through all the figure's rows.
class LayerColumns {
public:
    LayerColumns(Canvas& canvas, Rect area, const View& view, const RewireMap& map)
        : canvas_(canvas),
          view_(view),
          map_(map),
          left_(area.x + row_name_width),
          pitch_(std::min((area.w - row_name_width) / static_cast<float>(layers_), 150.0F)) {}

    void draw_numbers(Rect row) {
        name_row(row, "layer");
        const Range marked = marked_range(view_);
        const auto stride =
            static_cast<Index>(std::ceil((canvas_.width(std::to_string(layers_), canvas_.note()) + 3) / pitch_));
        for (Index layer = 0; layer < layers_; ++layer) {
            if (canvas_.interactive()) canvas_.outline(cell(row, layer), canvas_.palette.rule, 1, 4);
            if (marked.contains(layer))
                canvas_.fill(cell(row, layer), canvas_.palette.tint(canvas_.palette.attention, 0.3F), 4);
            canvas_.hit(cell(row, layer), [view = view_, layer](Point /*at*/) { return mark_hit(view, layer); });
        }
        for (Index layer = 0; layer < layers_; layer += stride)
            canvas_.text(cell(row, layer).centre(), std::to_string(layer + 1),
                         canvas_.note().in(canvas_.palette.ink).centred());
    }

    /// The open model in small: the stream, each layer's two branches, and a way back round what runs twice.
    void draw_wiring(Rect row) {
        const Palette& palette = canvas_.palette;
        name_row(row, "as wired now");
        const float y = row.centre().y + 3;
        canvas_.fill({left_, y - 1.5F, pitch_ * static_cast<float>(layers_), 3}, palette.tint(palette.stream, 0.55F));
        const float size = std::min(pitch_ * 0.3F, 11.0F);
        for (Index layer = 0; layer < layers_; ++layer) {
            if (spec_.rewiring.skipped.contains(layer)) continue;
            const float x = cell(row, layer).centre().x;
            const float apart = size * 0.62F;
            const Point step = layer_spec(spec_, layer).block == Block::Serial ? Point{apart, 0} : Point{0, apart};
            canvas_.fill({x - step.x - size / 2, y - step.y - size / 2, size, size}, palette.attention, 2);
            canvas_.fill({x + step.x - size / 2, y + step.y - size / 2, size, size}, palette.ffn, 2);
        }
        for (const Range& twice : spec_.rewiring.twice.ranges()) {
            const float from = cell(row, twice.last()).right() - 1;
            const float to = cell(row, twice.first).x + 1;
            canvas_.line({{from, y}, {from, row.y + 3}, {to, row.y + 3}, {to, y - 4}}, palette.ink, 1.5F);
            canvas_.arrow_head({to, row.y}, {to, y - 1}, palette.ink);
        }
    }

    void draw_losses(Rect row, Rewire how) {
        name_row(row, rewire_words(spec_, how));
        for (Index layer = 0; layer < layers_; ++layer) {
            const Rect box = cell(row, layer).inset(0, 1);
            const bool known = layer < std::ssize(map_.losses);
            const double loss = known ? map_.losses[layer].at(static_cast<std::size_t>(how)) : 0;
            const double before = map_.plain.value_or(PromptScore{}).loss;
            if (known) {
                const Colour colour = rise_colour(canvas_.palette, loss - before);
                canvas_.fill(box, colour, 3);
                write_number(box, loss - before, true, Palette::ink_on(colour));
            } else {
                canvas_.outline(box, canvas_.palette.well, 1, 3);
            }
            const bool is_open = is_rewired(spec_, {layer, 1}, how);
            if (is_open) canvas_.outline(box, canvas_.palette.attention, 3, 3);
            canvas_.hit(box, [view = view_, layer, how, known, loss, before, is_open](Point /*at*/) {
                const Changes changes = toggle_rewiring(view, {layer, 1}, how);
                return Hit{changes,
                           fmt::format("With only layer {} {}, {}\n{}", layer + 1, rewire_words(view.run.spec(), how),
                                       known ? fmt::format("the loss goes from {:.3f} to {:.3f}.", before, loss)
                                             : "the model has not run yet.",
                                       changes.empty() ? "The panels need one layer to draw, so this cannot be opened."
                                       : is_open       ? "Click to put it back."
                                                       : "Click to rewire it.")};
            });
        }
    }

    /// The axis holds three quarters of the bars, and at least the stream's own length. The rest are cut and numbered.
    void draw_writes(Rect area) {
        const Palette& palette = canvas_.palette;
        std::vector<double> sizes;
        for (const WriteSize& write : map_.writes) sizes.insert(sizes.end(), {write.attention, write.ffn});
        std::ranges::sort(sizes);
        const double top = std::max(1.0, std::ceil(sizes[sizes.size() * 3 / 4]));
        const Rect plot{area.x, area.y + 14, area.w, area.h - 14};
        const auto y_of = [&](double size) {
            return plot.bottom() - plot.h * static_cast<float>(std::min(size / top, 1.0));
        };
        for (const double level : {0.0, top}) {
            canvas_.fill({left_, y_of(level), pitch_ * static_cast<float>(layers_), 1}, palette.rule);
            canvas_.text(Point{left_ - 4, y_of(level)}, number_text(level), canvas_.tick().right());
        }
        canvas_.text(Point{area.x, plot.centre().y - 8}, "attention", canvas_.note().in(palette.attention).bold());
        canvas_.text(Point{area.x, plot.centre().y + 8}, "FFN", canvas_.note().in(palette.ffn).bold());
        for (Index layer = 0; layer < layers_; ++layer) {
            const WriteSize& write = map_.writes[layer];
            const Rect column = cell(plot, layer);
            const float width = std::min(column.w / 2 - 0.5F, 34.0F);
            for (const bool is_ffn : {false, true}) {
                const double size = is_ffn ? write.ffn : write.attention;
                const Rect bar{column.centre().x - (is_ffn ? 0 : width), y_of(size), width, plot.bottom() - y_of(size)};
                canvas_.fill(bar.inset(std::min(1.0F, width / 8), 0), is_ffn ? palette.ffn : palette.attention);
                if (size > 1.01 * top) canvas_.line({{bar.x, bar.y + 9}, {bar.right(), bar.y + 4}}, palette.card, 2.5F);
                write_number({bar.x, bar.y - 14, bar.w, 13}, size, false, palette.soft_ink);
            }
            canvas_.tip(
                column,
                fmt::format("Layer {}: attention adds {} times the length of the stream that enters, and the FFN {}.\n"
                            "Each is the median over the prompt's tokens{}.",
                            layer + 1, number_text(write.attention, 3), number_text(write.ffn, 3),
                            spec_.loops > 1 ? ", and the mean over the passes" : ""));
        }
    }

private:
    Rect cell(Rect row, Index layer) const {
        return Rect{left_ + pitch_ * static_cast<float>(layer), row.y, pitch_, row.h}.inset(std::min(1.0F, pitch_ / 8),
                                                                                            0);
    }

    void name_row(Rect row, std::string_view name) {
        canvas_.text(row.cut_left(row_name_width - 4), name, canvas_.note().in(canvas_.palette.ink));
    }

    /// With as many decimals as fit, if any do.
    void write_number(Rect box, double value, bool with_sign, Colour colour) {
        const TextStyle style = canvas_.tick().sized(box.w > 50 ? 13 : box.w > 34 ? 11 : 10).in(colour).centred();
        for (const int decimals : {2, 1}) {
            const std::string text = fixed_text(value, decimals, with_sign);
            if (canvas_.width(text, style) > box.w - 1) continue;
            canvas_.text(box.centre(), text, style);
            return;
        }
    }

    Canvas& canvas_;
    const View& view_;
    const RewireMap& map_;
    const Spec& spec_ = view_.run.spec();
    Index layers_ = spec_.distinct_layers();
    float left_;
    float pitch_;
};

std::string rewire_finding(const View& view, const RewireMap& map) {
    const Index layers = view.run.spec().distinct_layers();
    if (std::ssize(map.losses) < layers) {
        return fmt::format("{} {} of {}.", view.scene.get(setting::sweeping) ? "Sweeping:" : "Stopped after",
                           map.losses.size(), counted(layers, "layer"));
    }
    if (has_other_task(view.run)) return "How each rewiring changes the loss on the prompt.";
    const double before = map.plain.value_or(PromptScore{}).loss;
    const auto harmless = std::ranges::count_if(
        map.losses, [&](const auto& losses) { return step_of_rise(losses.front() - before) == 0; });
    return fmt::format("One at a time, {} of {} can be {} for less than {} of loss.", harmless,
                       counted(layers, "layer"), rewire_words(view.run.spec(), Rewire::Parallel), loss_steps.front());
}

/// The loss, the answer and the cache, each as it was and, if the open run differs, as it is.
void cut_outcomes(Canvas& canvas, Rect& area, const View& view, const PromptScore& plain,
                  const std::optional<PromptScore>& open) {
    const Run& run = view.run;
    const bool differs = run.spec().rewiring.any() || run.request.setup.intervenes();
    const auto cache = [&](const Spec& spec) {
        const Index bytes = cost_formulas({spec, run.plan(), std::ssize(run.request.prompt), 32}).cache_bytes.result;
        return format_bytes(static_cast<double>(bytes));
    };
    const auto answer = [&](const PromptScore& score) {
        return run.word(score.likeliest) + " " + percent_text(score.chance);
    };
    Spec unrewired = run.spec();
    unrewired.rewiring = {};
    const std::array<std::array<std::string, 3>, 3> outcomes{
        {{"loss on the prompt", fixed_text(plain.loss, 2), open ? fixed_text(open->loss, 2) : "…"},
         {"next token", answer(plain), open ? answer(*open) : "…"},
         {"the prompt's KV cache", cache(unrewired), cache(run.spec())}}};
    Rect row = area.cut_top(42, 8);
    const float width = row.w;
    for (const auto& [name, before, after] : outcomes) {
        Rect card = row.cut_left(width * (&name == outcomes.front().data() ? 0.26F : 0.37F) - 6, 6);
        canvas.fill(card, canvas.palette.well, 5);
        card = card.inset(8, 3);
        canvas.text(card.cut_top(15), name, canvas.tick());
        canvas.text(card, differs ? fmt::format("{} → {}", before, after) : before, canvas.body().sized(15).bold());
    }
}

void cut_loss_legend(Canvas& canvas, Rect& area) {
    Rect row = area.cut_top(16, 10);
    row.cut_left(row_name_width);
    row.cut_left(canvas.text(row, "change in loss:", canvas.tick()), 8);
    for (std::size_t step = 0; step <= loss_steps.size() && row.w > 70; ++step) {
        const double from = step == 0 ? 0 : loss_steps.at(step - 1);
        canvas.fill(row.cut_left(14, 4).inset(0, 2), rise_colour(canvas.palette, from), 2);
        row.cut_left(
            canvas.text(row, step == 0 ? fmt::format("under {}", loss_steps.front()) : fmt::format("from {}", from),
                        canvas.tick()),
            10);
    }
}

float draw_rewire(Canvas& canvas, Rect area, const View& view) {
    const RewireMap map = rewire_map(view);
    if (!map.plain || !map.problem.empty()) return draw_missing(canvas, area, map.problem);
    const Spec& spec = view.run.spec();
    const bool is_swept = std::ssize(map.losses) == spec.distinct_layers();
    canvas.drawing.is_unfinished = !map.open || (!is_swept && view.scene.get(setting::sweeping));

    cut_caption(canvas, area, rewire_finding(view, map),
                "The loss is how surprised the model is by the prompt's own tokens. Each cell rewires one layer, with "
                "no retraining.");
    cut_other_task_notice(canvas, area, view);
    cut_outcomes(canvas, area, view, *map.plain, map.open);
    if (canvas.interactive()) cut_chip_groups(canvas, area, rewire_chips(view, is_swept));

    LayerColumns columns(canvas, area, view, map);
    const float spare = std::max(0.0F, area.h - 290);
    columns.draw_wiring(area.cut_top(36, 2));
    columns.draw_numbers(area.cut_top(20, 3));
    for (const Rewire how : all_rewires) columns.draw_losses(area.cut_top(std::min(26 + spare * 0.15F, 44.0F)), how);
    area.cut_top(4);
    cut_loss_legend(canvas, area);
    cut_paragraph(canvas, area,
                  {{"What each branch adds, in lengths of the stream. ", canvas.body().bold()},
                   {"Attention's write is what the FFN of a parallel block does not see.", canvas.note()}},
                  2);
    columns.draw_writes(area.cut_top(std::clamp(area.h - 8, 70.0F, 200.0F), 8));
    return area.y;
}

}  // namespace

Figure rewire_figure() {
    return {"rewire", "Rewire",
            "Makes any layer parallel, runs it twice or skips it, and measures what that does to the loss.",
            fixed_subtitle("Which layers care how they are wired?"), magnified_figure<draw_rewire>};
}

}  // namespace blockscope
