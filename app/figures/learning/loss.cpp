#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/draw/chart/bar.h"
#include "app/draw/text/chip_rows.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/learning/learning_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/learning_settings.h"

namespace blockscope {
namespace {

void cut_step_controls(Canvas& canvas, Rect& area, const View& view) {
    const Setup& setup = view.run.request.setup;
    std::vector<std::pair<double, std::string>> rates;
    // A real model overshoots at far lower rates.
    for (const double rate : view.run.source().origin == NamedModel::Origin::Pretrained
                                 ? std::array{1e-5, 1e-4, 1e-3, 0.01}
                                 : std::array{1e-3, 0.01, 0.1, 1.0})
        rates.emplace_back(rate, number_text(rate));
    if (std::ranges::count(rates, setup.descent.rate, &std::pair<double, std::string>::first) == 0)
        rates.emplace_back(setup.descent.rate, number_text(setup.descent.rate));
    const Chip step = setup.stepped ? Chip{"Undo the step",
                                           {setting::stepped.to(false)},
                                           true,
                                           "Back to the weights as they were.",
                                           "After one step"}
                                    : Chip{"Take one step",
                                           {setting::stepped.to(true)},
                                           false,
                                           "Updates every weight, and runs the prompt again."};
    cut_chip_groups(canvas, area,
                    {{"Rate", setting_chips(setting::step_rate, setup.descent.rate, rates)},
                     {"", chips_about("Optimiser",
                                      setting_chips(setting::optimiser, setup.descent.rule,
                                                    {{UpdateRule::Descent, "Descent"}, {UpdateRule::AdamW, "AdamW"}}))},
                     {"", {step}}});
}

void cut_loss_headline(Canvas& canvas, Rect& area, const View& view) {
    const CellRef cell{view.graph().backward.value().loss, {}};
    const float loss = view.value(cell);
    TextStyle style = canvas.body().sized(16).bold();
    std::string headline = fixed_text(loss, 3);
    std::string meaning = "Cross-entropy: the mean of −ln p, where p is the right token's probability.";
    if (view.run.before_step) {
        const float before = view.run.before_step->loss;
        style = style.in(loss < before ? canvas.palette.good : canvas.palette.bad);
        headline = fixed_text(before, 3) + " → " + headline;
        meaning = loss < before    ? "The step lowered the loss."
                  : loss == before ? "The step changed nothing."
                                   : "The step overshot: try a lower rate.";
        meaning += " A dark line marks where each bar ended before.";
    }
    const Rect row = area.cut_top(22, 2);
    canvas.text(row, "Loss " + headline, style);
    canvas.hit(row, Hit{select_cell(view, cell), "Click for its arithmetic."});
    cut_paragraph(canvas, area, {{meaning, canvas.note()}}, 8);
}

void draw_token_loss(Canvas& canvas, Rect row, const View& view, Index position) {
    const BackwardRecord& backward = view.graph().backward.value();
    const CellRef chance_cell{backward.chances, {0, position, 0}};
    const CellRef loss_cell{backward.token_losses, {0, position, 0}};
    const float chance = view.value(chance_cell);
    const auto inspects = [&](Rect part, CellRef cell) {
        canvas.hit(part, [view, cell, position, chance](Point /*at*/) {
            return Hit{
                select_cell(view, cell),
                fmt::format("After token {} ({}), the right token is “{}”. The model gives it {}.", position + 1,
                            view.run.token_at(position), view.run.token_at(position + 1), number_text(chance, 3))};
        });
    };
    if (position == view.focus.token) canvas.fill(row.inset(-3, -1), canvas.palette.tint(canvas.palette.ink, 0.07F), 3);
    const Rect loss = row.cut_right(44);
    inspects(loss, loss_cell);
    inspects(row, chance_cell);
    Rect words = row.cut_left(row.w * 0.46F, 4);
    canvas.text(words.cut_left(words.w * 0.5F, 3), view.run.token_at(position) + " →", canvas.note().right());
    canvas.text(words, view.run.token_at(position + 1), canvas.body());
    canvas.text(row.cut_right(38, 4), percent_text(chance), canvas.note().right());
    canvas.text(loss, fixed_text(view.value(loss_cell), 2), canvas.body().right());

    const Rect track = row.inset(0, (row.h - 10) / 2);
    draw_share_bar(canvas, track, chance, view.reached(backward.chances) ? canvas.palette.good : canvas.palette.rule);
    if (const auto& before = view.run.before_step; before && std::isfinite(before->chances[position]))
        canvas.fill({track.x + track.w * before->chances[position] - 1, track.y - 3, 2, track.h + 6},
                    canvas.palette.ink);
}

float draw_loss(Canvas& canvas, Rect area, const View& view) {
    if (!view.graph().backward) return draw_backward_offer(canvas, area);
    const BackwardRecord& backward = *view.graph().backward;
    cut_loss_headline(canvas, area, view);
    cut_other_task_notice(canvas, area, view);
    cut_step_controls(canvas, area, view);

    Rect heading = area.cut_top(16, 2);
    canvas.text(heading.cut_right(44), "−ln p", canvas.tick().right());
    canvas.text(heading.cut_right(38, 4), "p", canvas.tick().right());
    canvas.text(heading, "token → the right next one", canvas.tick());
    const Index count = view.graph()[backward.chances].shape.rows.size;
    const float pitch = std::clamp((area.h - chip_height - 12) / static_cast<float>(count), 17.0F, 26.0F);
    for (Index position = 0; position < count; ++position) {
        if (const Rect row = area.cut_top(pitch); canvas.shows(row)) draw_token_loss(canvas, row, view, position);
    }

    if (!canvas.interactive()) return area.y;
    const auto go_to = [&](std::string label, NodeId id) {
        return Chip{std::move(label), move_to_node(view, id), false, sentence_of(view.run, id)};
    };
    area.cut_top(6);
    cut_chip_rows(canvas, area, "Go to",
                  {go_to("Loss", backward.chances), go_to("Backward", backward.gradients.first),
                   go_to("Update", backward.updates.first)});
    return area.y;
}

}  // namespace

Figure loss_figure() {
    return {"loss", "Loss",
            "How well the model predicts each token of the prompt from those before it, and what one step of learning "
            "does to that.",
            fixed_subtitle("How wrong is it?"), enlarged_if_plain<draw_loss>};
}

}  // namespace blockscope
