#include "app/figures/training/pass_answers.h"

#include <fmt/core.h>

#include "app/figures/output/answer.h"
#include "app/session/analyses/pass_answers.h"
#include "app/session/models/shape_run.h"
#include "app/session/results/result_cache.h"
#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

constexpr std::string_view early_answer_help =
    "The likeliest token if the model stopped after that pass: its final norm and head, run early. Training scores "
    "only the last pass.";

void draw_pass_answer(Canvas& canvas, Rect cell, const View& view, const PassAnswer& answer, Index pass, bool roomy) {
    const Palette& palette = canvas.palette;
    const bool reached = view.reached(answer.node);
    const std::optional<Index> right = view.run.right_answer_after(view.focus.token);
    const Colour verdict = !reached || !right ? palette.soft_ink : answer.token == right ? palette.good : palette.bad;
    const std::string mark = !reached || !right ? "" : answer.token == right ? "✓" : "✗";
    const Rect whole = cell;
    canvas.fill(cell, mark.empty() ? palette.well : palette.tint(verdict, 0.1F), 4);
    cell = cell.inset(roomy ? 7 : 3, roomy ? 4 : 0);

    std::string tip = fmt::format("Pass {} is not computed yet.", pass + 1);
    if (reached)
        tip = fmt::format("After pass {} the likeliest token is {}, at {}%.", pass + 1, view.run.word(answer.token),
                          fixed_text(100 * answer.chance, 1));
    if (answer.exit_score != no_node) {
        const Rect line = cell.cut_bottom(14);
        if (view.reached(answer.exit_score)) {
            const std::string score = fixed_text(view.value({answer.exit_score, {0, view.focus.token_row, 0}}), 2);
            canvas.text(line, "exit " + score, canvas.tick());
            tip += fmt::format(" The exit gate scores it {}; the last pass is used all the same.", score);
        }
    }
    if (roomy) {
        Rect top = cell.cut_top(14, 3);
        top.cut_left(canvas.text(top, fmt::format("pass {}", pass + 1), canvas.tick()), 3);
        canvas.text(top, mark, canvas.note().in(verdict).bold().right());
        if (reached) {
            canvas.text(cell.cut_bottom(14, 2), fixed_text(100 * answer.chance, 0) + "% sure", canvas.tick());
            draw_answer(canvas, cell, view.run, answer.token);
        }
    } else {
        cell.cut_left(canvas.text(cell, std::to_string(pass + 1), canvas.tick()), 3);
        if (!mark.empty()) canvas.text(cell.cut_right(11), mark, canvas.tick().in(verdict).right());
        if (reached) canvas.text(cell, view.run.word(answer.token), canvas.tick().in(palette.ink).bold().centred());
    }
    canvas.hit(whole, Hit{move_to_node(view, answer.node), tip + "\nClick to go to the end of this pass."});
}

}  // namespace

void cut_pass_answers(Canvas& canvas, Rect& area, const View& view, bool roomy) {
    const Index passes = view.run.spec().loops;
    if (passes < 2) return;
    const Index call = view.focus.token_call;
    const Index token_row = view.focus.token_row;
    const auto answers = view.run.results.ask<std::vector<PassAnswer>>(
        view.scheduler_if(!view.run.request.is_quick()), {"pass answers", fmt::format("{} {}", call, token_row)},
        [run = view.run.shared_from_this(), call, token_row] { return pass_answers(*run, call, token_row); });

    if (roomy) {
        const Rect title = area.cut_top(16, 4);
        canvas.text(title, fmt::format("The answer after each pass, at token {}", view.focus.token + 1),
                    canvas.body().bold());
        canvas.tip(title, std::string(early_answer_help));
    }
    const float gate_line = view.run.spec().exit_gate ? 14 : 0;
    Rect row = area.cut_top((roomy ? 66 : 19) + gate_line, roomy ? 12 : 4);
    if (!roomy) {
        const Rect title = row.cut_left(canvas.width("by pass", canvas.tick()) + 1, 4);
        canvas.text(title, "by pass", canvas.tick());
        canvas.tip(title, std::string(early_answer_help));
    }
    if (!answers.current) {
        canvas.text(row, answers.waiting() ? "working it out…" : answers.problem, canvas.tick());
        return;
    }
    // Where not all fit, they are thinned evenly, keeping the first and the last.
    const float gap = roomy ? 6 : 3;
    const Index shown = std::clamp<Index>(static_cast<Index>((row.w + gap) / (roomy ? 84 : 58)), 2, passes);
    const float width = std::min((row.w + gap) / static_cast<float>(shown) - gap, roomy ? 130.0F : 90.0F);
    for (Index i = 0; i < shown; ++i) {
        const Index pass = i * (passes - 1) / (shown - 1);
        draw_pass_answer(canvas, row.cut_left(width, gap), view, (*answers.value)[pass], pass, roomy);
    }
}

}  // namespace blockscope
