#include "app/figures/compare/outcomes.h"

#include <fmt/core.h>

#include <cmath>

#include "app/draw/chart/bar.h"
#include "app/draw/text/chip_rows.h"
#include "app/figures/output/answer.h"
#include "app/figures/training/task_board.h"
#include "app/session/analyses/task_score.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float outcome_line = 16;
constexpr float outcome_picture = 24;

/// By the greater of their two probabilities, but with each run's own favourite among the first two.
std::vector<Index> likeliest_in_either(const Run& first, const Run& second, Index position) {
    constexpr std::size_t max = 10;
    const std::vector<float> ours = *first.chances_after(position);
    const std::vector<float> theirs = *second.chances_after(position);
    const bool one_model = &first.source() == &second.source();
    if (ours.size() != theirs.size() ||
        (!one_model && first.source().model.vocabulary != second.source().model.vocabulary))
        return {};
    const auto chance = [&](Index id) { return std::fmax(0.0F, std::fmax(ours[id], theirs[id])); };
    std::vector<Index> ids;
    for (Index id = 0; id < std::ssize(ours); ++id) {
        if (ids.size() == max && chance(id) <= chance(ids.back())) continue;
        ids.insert(std::ranges::upper_bound(ids, chance(id), std::greater{}, chance), id);
        ids.resize(std::min(ids.size(), max));
    }
    // Tokens that neither run can draw would stand in the order of their ids.
    while (ids.size() > 1 && chance(ids.back()) == 0) ids.pop_back();
    for (const std::span<const float> chances : {std::span(ours), std::span(theirs)}) {
        const Index favourite = std::ranges::max_element(chances) - chances.begin();
        if (favourite == ids.front()) continue;
        std::erase(ids, favourite);
        ids.insert(ids.begin() + 1, favourite);
    }
    return ids;
}

void draw_chance_bar(Canvas& canvas, Rect cell, float chance) {
    canvas.text(cell.cut_right(42, 4), fixed_text(100 * chance, 1) + "%", canvas.note().in(canvas.palette.ink).right());
    draw_share_bar(canvas, cell.inset(0, cell.h * 0.22F), chance, canvas.palette.stream);
}

/// "9 5 4": what the model chose in all its calls, up to an end token at which it stops.
std::string decoded_text(const Run& run) {
    std::vector<std::string> words;
    for (const Index id : run.chosen) {
        words.push_back(run.word(id));
        if (run.request.stops_at(id)) break;
    }
    return joined(words, " ");
}

void draw_score(Canvas& canvas, Rect line, const Run& run, Scheduler* scheduler) {
    const Finding<Evaluation> score = task_score(run, scheduler);
    if (!score.current) {
        canvas.text(line, score.problem.empty() ? "measuring…" : "no score", canvas.note());
        canvas.tip(line, score.problem);
        return;
    }
    canvas.text(line, fixed_text(100 * score.value->accuracy, 1) + "%", canvas.body().bold());
    canvas.tip(line, fmt::format("Accuracy {}, measured just now on {} with these weights, settings and interventions, "
                                 "always taking the likeliest token.",
                                 run.source().task->accuracy_note, counted(score.value->examples, "test example")));
}

void draw_outcome(Canvas& canvas, Rect area, const OutcomeColumn& column, Index position, bool scored,
                  Scheduler* scheduler) {
    const Run& run = column.run;
    const Index answer =
        *run.remember(fmt::format("outcome after {}", position), [&] { return run.answer_after(position); });
    const std::optional<Index> right = run.right_answer_after(position);
    canvas.text(area.cut_top(outcome_line), column.title, canvas.note().in(canvas.palette.ink).bold());
    Rect picture = area.cut_top(outcome_picture, 2);
    picture.cut_left(draw_answer(canvas, picture, run, answer), 3);
    if (right) {
        const bool correct = answer == right;
        canvas.text(picture, correct ? "✓" : "✗",
                    canvas.body().sized(14).in(correct ? canvas.palette.good : canvas.palette.bad).bold());
    }
    canvas.text(area.cut_top(outcome_line), fixed_text(100 * (*run.chances_after(position))[answer], 1) + "%",
                canvas.note().in(canvas.palette.ink));
    if (run.request.calls > 1)
        canvas.text(area.cut_top(outcome_line), decoded_text(run), canvas.note().in(canvas.palette.ink));
    if (scored) draw_score(canvas, area.cut_top(outcome_line), run, scheduler);
}

}  // namespace

void cut_outcomes(Canvas& canvas, Rect& area, const View& view, const OutcomeColumn& first,
                  const OutcomeColumn& second) {
    const Index position = view.focus.token;
    cut_cups_moves(canvas, area, view);
    const bool scored = first.run.source().task || second.run.source().task;
    const bool decoded = first.run.request.calls > 1;
    const float lines = 2.0F + (scored ? 1.0F : 0) + (decoded ? 1.0F : 0);
    Rect table = area.cut_top(lines * outcome_line + outcome_picture + 2, 6);
    table.w = std::min(table.w, 520.0F);

    Rect labels = table.cut_left(90, 4);
    const auto label = [&](Rect line, const std::string& text, std::string tip) {
        canvas.text(line, text, canvas.note());
        canvas.tip(line, std::move(tip));
    };
    labels.cut_top(outcome_line);
    label(labels.cut_top(outcome_picture, 2), fmt::format("After token {}", position + 1),
          "What the model says after the chosen token, once the whole call has run.");
    label(labels.cut_top(outcome_line), "Probability",
          "The probability of that answer, after any temperature, top-k and top-p.");
    if (decoded) label(labels.cut_top(outcome_line), "Decoded", "The token that each forward pass chose.");
    if (scored) label(labels.cut_top(outcome_line), "Task accuracy", "On test examples, and not on this prompt alone.");

    // Where room is short, the ticks and crosses stand for the right answer.
    if (const std::optional<Index> right = first.run.right_answer_after(position); right && table.w > 240) {
        Rect known = table.cut_right(std::max(77.0F, table.w / 4));
        canvas.text(known.cut_top(outcome_line), "Right answer", canvas.note());
        draw_answer(canvas, known.cut_top(outcome_picture), first.run, *right);
    }
    const float width = table.w / 2;
    for (const OutcomeColumn* column : {&first, &second})
        draw_outcome(canvas, table.cut_left(width - 4, 4), *column, position, scored, view.scheduler);
}

void cut_likeliest(Canvas& canvas, Rect& area, const View& view, const OutcomeColumn& first,
                   const OutcomeColumn& second, float height) {
    const Index position = view.focus.token;
    const auto ids = view.run.remember(fmt::format("likeliest in {} or {} at {}", first.title, second.title, position),
                                       [&] { return likeliest_in_either(first.run, second.run, position); });
    if (ids->empty()) return;
    cut_section(canvas, area, fmt::format("The likeliest after token {}", position + 1),
                "Each token's probability in each run, after any temperature, top-k and top-p.");
    const float room = height - 20 - outcome_line;
    const Index count = std::min<Index>(std::ssize(*ids), std::max<Index>(3, static_cast<Index>(room / 17)));
    const float pitch = std::clamp(room / static_cast<float>(count), 17.0F, 24.0F);
    const float names = std::min(94.0F, area.w * 0.22F);
    const float width = (area.w - names - 14) / 2;

    Rect heading = area.cut_top(outcome_line);
    heading.cut_left(names);
    for (const OutcomeColumn* column : {&first, &second})
        canvas.text(heading.cut_left(width, 14), column->title, canvas.note().in(canvas.palette.ink).bold());
    for (Index i = 0; i < count; ++i) {
        const Index id = (*ids)[i];
        Rect row = area.cut_top(pitch);
        canvas.text(row.cut_left(names - 4, 4), view.run.word(id), canvas.note().in(canvas.palette.ink));
        for (const OutcomeColumn* column : {&first, &second})
            draw_chance_bar(canvas, row.cut_left(width, 14), (*column->run.chances_after(position))[id]);
    }
}

}  // namespace blockscope
