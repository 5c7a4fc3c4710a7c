#include "app/figures/training/task_board.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/draw/text/prose.h"
#include "app/figures/output/answer.h"
#include "app/session/runs/stepping.h"

namespace blockscope {
namespace {

/// The heights of a column of the cups board, from the top.
constexpr float shuffle_name_height = 20;
constexpr float shuffle_wires_height = 24;
constexpr float board_cups_height = 32;
constexpr float board_mark_height = 16;
constexpr float board_gap = 4;
constexpr float board_line_height =
    shuffle_name_height + shuffle_wires_height + 2 * (board_cups_height + board_gap) + board_mark_height;
constexpr float moves_height = 38;
constexpr float example_line_height = 18;

Hit choose_position(Index position, std::string tip) {
    return {select_token(position), std::move(tip)};
}

void draw_right_or_wrong(Canvas& canvas, Rect box, bool right) {
    const std::string word = box.w < 80 ? "" : right ? " correct" : " wrong";
    canvas.text(box, (right ? "✓" : "✗") + word,
                canvas.body().in(right ? canvas.palette.good : canvas.palette.bad).bold().centred());
}

/// An arrow from each place to the one that its cup moves to.
void draw_shuffle_wires(Canvas& canvas, Rect box, std::string_view shuffle, float pitch) {
    const auto x_of = [&](int place) { return box.centre().x + pitch * static_cast<float>(place - 1); };
    for (int to = 0; to < 3; ++to) {
        const int from = shuffle[to] - 'A';
        const Colour colour = from == to ? canvas.palette.faint_ink : canvas.palette.ink;
        const Point bend{x_of(to), box.bottom() - 7};
        canvas.line({{x_of(from), box.y}, {x_of(from), box.y + 3}, bend, {bend.x, box.bottom() - 3}}, colour, 1.2F);
        canvas.arrow_head(bend, {bend.x, box.bottom()}, colour, 5);
    }
}

/// Under the word "start".
void draw_starting_cups(Canvas& canvas, Rect box) {
    canvas.text(box.cut_top(16), "start", canvas.tick().centred());
    const float height = std::min(box.h, (box.w - 6) / 2.46F);
    draw_cups(canvas, {box.centre().x - height * 1.23F - 2, box.centre().y - height / 2, box.w, height}, "ABC");
}

/// The starting cups and as many shuffles as fit, round the one at `around`. Gives the first one's position, and their
/// boxes.
std::pair<Index, std::vector<Rect>> draw_moves(Canvas& canvas, Rect row, const Vocabulary& vocabulary,
                                               std::span<const Index> ids, Index around) {
    draw_starting_cups(canvas, row.cut_left(52, 4));
    const Index count = std::ssize(cup_arrangements(ids));
    const Index shown = std::clamp<Index>(static_cast<Index>(row.w / 29), 0, count);
    const Index first = std::clamp<Index>(around - shown / 2, 0, count - shown);
    const float width = std::min(row.w / static_cast<float>(std::max<Index>(shown, 1)), 48.0F);
    std::vector<Rect> boxes;
    for (Index position = first; position < first + shown; ++position) {
        Rect box = boxes.emplace_back(row.cut_left(width));
        const bool hides_more =
            (position == first && first > 0) || (position + 1 == first + shown && position + 1 < count);
        canvas.text(box.cut_top(16), hides_more && position != around ? "…" : vocabulary.label(ids[position]),
                    canvas.tick().in(canvas.palette.ink).centred());
        if (!hides_more || position == around)
            draw_shuffle_wires(canvas, box.inset(0, 1), vocabulary.label(ids[position]), width * 0.27F);
    }
    return {first, boxes};
}

void cut_cups_example(Canvas& canvas, Rect& area, const Task& task, std::span<const Index> ids) {
    Rect row = area.cut_top(moves_height, 4);
    Rect answer = row.cut_right(52, 2);
    draw_moves(canvas, row, task.vocabulary, ids, 0);
    canvas.text(answer.cut_top(16), "answer", canvas.tick().centred());
    draw_cups(canvas, answer.inset(0, 1.5F), cup_arrangements(ids).back());
}

void draw_board_labels(Canvas& canvas, Rect labels, bool wide) {
    const Rect shuffles = labels.cut_top(shuffle_name_height + shuffle_wires_height, board_gap);
    canvas.text(shuffles, "shuffle", canvas.note());
    canvas.tip(shuffles, "The cups start as ABC. The arrows show where each shuffle takes the cup in each place.");
    canvas.text(labels.cut_top(board_cups_height, board_gap), wide ? "right answer" : "right", canvas.note());
    canvas.text(labels.cut_top(board_cups_height), wide ? "the model says" : "model", canvas.note());
}

void draw_shuffle_column(Canvas& canvas, Rect column, const View& view, Index position, Index right) {
    const Palette& palette = canvas.palette;
    const Rect whole = column;
    const bool chosen = position == view.focus.token;
    if (chosen) canvas.outline(column.inset(0.5F, -2), palette.ink, 1.3F, 6);
    const float height = std::min(board_cups_height, (column.w - 12) / 2.46F);
    const float pitch = height * 0.82F + 2;
    const auto cups_in = [&](Rect row, Index token) {
        draw_answer(canvas, {row.centre().x - 1.5F * pitch + 1, row.centre().y - height / 2, 3 * pitch, height},
                    view.run, token);
    };

    const std::string shuffle = view.run.token_at(position);
    canvas.text(column.cut_top(shuffle_name_height), shuffle,
                (chosen ? canvas.body().bold() : canvas.body()).centred());
    draw_shuffle_wires(canvas, column.cut_top(shuffle_wires_height, board_gap), shuffle, pitch);
    cups_in(column.cut_top(board_cups_height, board_gap), right);
    std::string tip =
        fmt::format("After shuffle {}, {}, the cups stand {}.", position + 1, shuffle, view.run.word(right));
    const Rect own = column.cut_top(board_cups_height);
    if (answer_reached(view, position)) {
        const Index answer = view.run.answer_after(position);
        cups_in(own, answer);
        draw_right_or_wrong(canvas, column, answer == right);
        tip += fmt::format(" The model says {}.", view.run.word(answer));
    } else {
        canvas.text(own, "not yet", canvas.tick().in(palette.faint_ink).centred());
    }
    canvas.hit(whole, choose_position(position, tip));
}

/// The place of an answer's token that the model has not given yet. The first that is not decoded offers to do so.
void draw_answer_gap(Canvas& canvas, Rect box, const View& view, Index place) {
    canvas.fill(box, canvas.palette.well, 5);
    if (!canvas.interactive() || place != std::ssize(view.run.chosen) || !view.run.why_finished().empty()) return;
    canvas.text(box, "+", canvas.note().sized(18).centred());
    canvas.hit(box, Hit{decode_next(view.run), "Decode the next token (N)"});
}

void cut_skill_example(Canvas& canvas, Rect& area, const Task& task, const std::string& prompt) {
    const std::string right = task.vocabulary.label(task.right_answer(task.vocabulary.encode(prompt)).value());
    cut_paragraph(canvas, area,
                  {{prompt + " ", canvas.tick()}, {"→\u00a0" + right, canvas.tick().in(canvas.palette.ink).bold()}}, 2);
}

void cut_plain_example(Canvas& canvas, Rect& area, const Task& task, Example example) {
    std::vector<Index> answer{example.targets.back()};
    if (task.scoring == Scoring::WholeAnswer) {
        answer.assign(example.targets.begin() + example.prompt - 1, example.targets.end());
        example.ids.resize(example.prompt);
    }
    std::string asked = task.vocabulary.decode(example.ids);
    std::replace(asked.begin(), asked.end(), '\n', ' ');
    const std::string right = answer.size() == 1 ? task.vocabulary.label(answer[0]) : task.vocabulary.decode(answer);
    const TextStyle style = canvas.tick().in(canvas.palette.ink).bold();
    Rect row = area.cut_top(example_line_height);
    const float room = row.w - canvas.width("→ " + right, style) - 5;
    row.cut_left(canvas.text(Rect{row.x, row.y, room, row.h}, asked, canvas.tick()), 4);
    canvas.text(row, "→ " + right, style);
}

}  // namespace

bool cut_cups_moves(Canvas& canvas, Rect& area, const View& view) {
    if (!shuffles_cups(view.run.source().task.get())) return false;
    const std::span<const Index> ids = std::span(view.run.inference.ids()).first(view.call().tokens.end());
    const auto [first, boxes] =
        draw_moves(canvas, area.cut_top(moves_height, 5), view.run.source().model.vocabulary, ids, view.focus.token);
    for (Index i = 0; i < std::ssize(boxes); ++i) {
        if (first + i == view.focus.token) canvas.outline(boxes[i].inset(0.5F, -1.5F), canvas.palette.ink, 1.3F, 5);
        canvas.hit(
            boxes[i],
            choose_position(first + i, fmt::format("Shuffle {}. The arrows show where it takes the cup in each place.",
                                                   first + i + 1)));
    }
    return true;
}

bool cut_cups_board(Canvas& canvas, Rect& area, const View& view, Index lines) {
    if (!shuffles_cups(view.run.source().task.get())) return false;
    const bool wide = area.w > 600 || lines > 1;
    const float labels = wide ? 96 : 44;
    const float start = wide ? 84 : 54;
    const float room = area.w - labels - start - 6;
    const Index end = view.call().tokens.end();
    const Index across = std::clamp<Index>(static_cast<Index>(room / 44), 1, (end + lines - 1) / lines);
    const Index shown = std::min(end, across * lines);
    const Index first = std::clamp<Index>(view.focus.token - shown / 2, 0, end - shown);
    const float width = std::min(room / static_cast<float>(across), 112.0F);
    for (Index from = first; from < first + shown; from += across) {
        Rect board = area.cut_top(board_line_height, 12);
        draw_board_labels(canvas, board.cut_left(labels, 2), wide);
        Rect cups = board.cut_left(start, 4);
        cups.cut_top(shuffle_name_height + shuffle_wires_height + board_gap - 16);
        if (from == first) draw_starting_cups(canvas, cups.cut_top(16 + board_cups_height));
        for (Index position = from; position < std::min(from + across, first + shown); ++position) {
            if (const std::optional<Index> right = view.run.right_answer_after(position))
                draw_shuffle_column(canvas, board.cut_left(width), view, position, *right);
        }
    }
    return true;
}

bool cut_answer_board(Canvas& canvas, Rect& area, const View& view) {
    // A skill has one answer, which draw_verdict() shows.
    if (!view.run.source().task || !view.run.source().task->skills.empty()) return false;
    const std::vector<Index> right = view.run.whole_right_answer();
    constexpr float side = 34;
    constexpr float label_width = 100;
    if (right.empty() || static_cast<float>(right.size()) * (side + 6) > area.w - label_width) return false;

    Rect known = area.cut_top(side, 6);
    Rect own = area.cut_top(side, 2);
    Rect marks = area.cut_top(board_mark_height, 10);
    canvas.text(known.cut_left(label_width), "right answer", canvas.note());
    canvas.text(own.cut_left(label_width), "the model says", canvas.note());
    marks.cut_left(label_width);
    for (Index i = 0; i < std::ssize(right); ++i) {
        draw_answer(canvas, known.cut_left(side, 6), view.run, right[i]);
        const Rect box = own.cut_left(side, 6);
        const Rect mark = marks.cut_left(side, 6);
        const Index position = std::ssize(view.run.request.prompt) - 1 + i;
        if (i >= std::ssize(view.run.chosen) || !answer_reached(view, position)) {
            draw_answer_gap(canvas, box, view, i);
            continue;
        }
        if (position == view.focus.token) canvas.fill(box, canvas.palette.well, 5);
        draw_answer(canvas, box, view.run, view.run.chosen[i]);
        draw_right_or_wrong(canvas, mark, view.run.chosen[i] == right[i]);
        canvas.hit(box, choose_position(position, fmt::format("What the model said after token {}.", position + 1)));
    }
    return true;
}

bool cut_task_examples(Canvas& canvas, Rect& area, const Task& task) {
    const Index count = std::min<Index>(4, static_cast<Index>(area.h / example_line_height) - 1);
    if (count < 1) return false;
    canvas.text(area.cut_top(example_line_height), "Examples, with their right answers",
                canvas.note().in(canvas.palette.ink).bold());
    Random random(0, "shown examples");
    for (Index number = 0; number < count; ++number) {
        const Example example = task.example(random, number, Split::Training);
        if (!task.skills.empty()) {
            cut_skill_example(canvas, area, task, task.prompts.at(number));
        } else if (!shuffles_cups(&task)) {
            cut_plain_example(canvas, area, task, example);
        } else if (number == 0 || area.h >= moves_height) {
            cut_cups_example(canvas, area, task, std::span(example.ids).first(example.prompt));
        }
    }
    return true;
}

}  // namespace blockscope
