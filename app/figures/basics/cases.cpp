#include <algorithm>

#include "app/draw/text/prose.h"
#include "app/figures/basics/basics_figures.h"
#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

/// The task's example prompts, through the same weights, wiring and mutes.
Steps<std::vector<RunPtr>> run_cases(Request request) {
    const TaskPtr task = request.source->task;
    request.calls = 1;
    request.side_b = nullptr;
    request.setup.sampling = {};
    std::vector<RunPtr> runs;
    for (const std::string& prompt : task->prompts) {
        request.prompt = task->vocabulary.encode(prompt);
        Steps<RunPtr> running = execute(request);
        runs.push_back(co_await running);
    }
    co_return runs;
}

struct CaseColumns {
    CaseColumns(Rect row, float prompt_width) {
        prompt = row.cut_left(prompt_width, 14);
        right = row.cut_left(62, 10);
        verdict = row.cut_right(62, 6);
        number = row.cut_right(44, 6);
        bar = row;
    }
    Rect prompt, right, bar, number, verdict;
};

void draw_case(Canvas& canvas, const CaseColumns& line, const Run& run, bool reached) {
    const Palette& palette = canvas.palette;
    const Index last = std::ssize(run.request.prompt) - 1;
    // Digits stand well apart, so that "1 1" is not read as eleven.
    const bool is_short = last <= 4;
    std::string text;
    for (const Index id : run.request.prompt) text += run.word(id) + (is_short ? "\u2002" : " ");
    const std::vector<Span> prompt{{text, canvas.body().sized(is_short ? 18 : 13)}};
    const float height = prose_height(canvas, line.prompt.w, prompt);
    draw_prose(canvas, {line.prompt.x, line.prompt.centre().y - height / 2, line.prompt.w, height}, prompt);
    const std::optional<Index> right = run.right_answer_after(last);
    if (!right) return;
    canvas.text(line.right, run.word(*right), canvas.body().sized(17).bold());
    Rect bar = line.bar.inset(0, line.bar.h / 2 - 9);
    canvas.fill(bar, palette.well, 4);
    if (!reached) {
        canvas.text(bar, "?", canvas.body().in(palette.faint_ink).centred());
        return;
    }
    const std::vector<float> chances = *run.chances_after(last);
    const float chance = chances[*right];
    // Which side of an even split wins is luck.
    const bool is_even = std::abs(chance - 0.5F) < 0.01F && *std::ranges::max_element(chances) < 0.51F &&
                         std::ranges::count_if(chances, [](float each) { return each > 0.49F; }) == 2;
    const bool is_right = run.answer_after(last) == right;
    const Colour colour = is_even ? palette.warning : is_right ? palette.good : palette.bad;
    canvas.fill(bar.cut_left(bar.w * std::clamp(chance, 0.0F, 1.0F)), colour, 4);
    canvas.text(line.number, percent_text(chance), canvas.body().sized(14).right());
    canvas.text(line.verdict, is_even ? "unsure" : is_right ? "✓ right" : "✗ wrong", canvas.body().in(colour).bold());
}

float draw_cases(Canvas& canvas, Rect area, const View& view) {
    const Run& run = view.run;
    if (!run.source().task || run.source().task->scoring == Scoring::EachToken)
        return draw_missing(canvas, area, "This model was not trained on a task that has right answers.");
    if (!run.request.setup.edits.empty() || !run.request.setup.patches.empty())
        return draw_missing(canvas, area, "Edits and patches belong to one prompt. Clear them to try the others.");
    const auto cases = run.results.ask<std::vector<RunPtr>>(view.scheduler_if(!run.request.is_quick()), {"cases", ""},
                                                            [request = run.request] { return run_cases(request); });
    if (!cases.current) return draw_missing(canvas, area, cases.problem);

    const float prompt_width = area.w * (run.source().task->tokens > 8   ? 0.42F
                                         : run.source().task->tokens > 3 ? 0.36F
                                                                         : 0.14F);
    const CaseColumns titles(area.cut_top(18, 4), prompt_width);
    canvas.text(titles.prompt, "prompt", canvas.note());
    canvas.text(titles.right, "answer", canvas.note());
    canvas.text(Point{titles.bar.x, titles.bar.centre().y}, "the model's probability for that answer", canvas.note());
    const float pitch = std::clamp(area.h / static_cast<float>(cases.value->size()), 40.0F, 56.0F);
    for (const RunPtr& each : *cases.value) {
        canvas.fill({area.x, area.y, area.w, 1}, canvas.palette.rule);
        draw_case(canvas, {area.cut_top(pitch), prompt_width}, *each, view.reached(view.call().probabilities));
    }
    return area.y;
}

}  // namespace

Figure cases_figure() {
    return {"cases", "Case by case",
            "The model on each of its task's example prompts. For XOR those are all the cases.", wiring_subtitle,
            enlarged_figure<draw_cases>};
}

}  // namespace blockscope
