#include <fmt/core.h>

#include <utility>

#include "app/course/answers/cell.h"
#include "app/course/answers/changes.h"
#include "app/course/answers/typed_text.h"
#include "app/course/exercises/answer_forms.h"
#include "app/course/exercises/box_labels.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/part_traits.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// "pass1.layer1.attn.scores head 2, token 3, key 1"
std::string typed_cell_text(const Graph& graph, const CellRef& ref) {
    const Node& node = graph[ref.node];
    const Cell cell = edit_of(graph, ref, 0).cell;
    std::string text = node.name + " ";
    if (node.shape.planes.size > 1) text += fmt::format("head {}, ", cell.plane + 1);
    text += node.shape.rows.axis == Axis::Token ? fmt::format("token {}, ", cell.row + 1)
                                                : fmt::format("row {}, ", cell.row);
    return text + (node.shape.columns.axis == Axis::Key ? fmt::format("key {}", cell.column + 1)
                                                        : fmt::format("column {}", cell.column));
}

/// The plane, row and column in this tensor. Throws an InputError if it has no axis of a kind that was named.
Cell cell_in(const Run& run, const Node& node, const TypedCell& typed) {
    const std::vector<Index>& at = typed.indices;
    const Shape& shape = node.shape;
    if (at.size() == 2 && shape.planes.size > 1)
        throw InputError("Say which head too, as in \"head 1, token 2, key 1\".");
    Cell cell{at.size() == 3 ? at[0] : 0, at[at.size() - 2], at.back()};
    if (has_word(typed.axes, "key") && shape.columns.axis != Axis::Key)
        throw InputError(fmt::format("The columns of {} are not keys. Give a column, counting from 0.", node.name));
    const bool of_tokens = shape.rows.axis == Axis::Token || shape.rows.axis == Axis::Position;
    if (!of_tokens && (has_word(typed.axes, "token") || has_word(typed.axes, "query")))
        throw InputError(fmt::format("The rows of {} are not tokens. Give a row, counting from 0.", node.name));
    if (!has_word(typed.axes, "head") || shape.planes.size > 1) return cell;

    const Index head = std::exchange(cell.plane, 0);
    if (node.place.head >= 0 || shape.planes.axis == Axis::Head) {
        if (head == std::max(node.place.head, shape.planes.first)) return cell;
        throw InputError(fmt::format("{} has no head {}.", node.name, head + 1));
    }
    // Where the heads lie side by side, the column counts within the head or within the whole row.
    const Index width = run.spec().head_width;
    const bool by_head = traits_of(node).layout == PartTraits::Layout::HeadsSideBySide;
    if (by_head && cell.column < width) cell.column += head * width;
    if (by_head && cell.column / width == head) return cell;
    throw InputError(fmt::format("Column {} of {} does not belong to head {}.", cell.column, node.name, head + 1));
}

std::optional<CellRef> cell_meant(const Question& question, const Passage& answer) {
    return cell_at(question.scope.run().graph(), question.scope.focus().call, question.scope.evaluate(answer).text());
}

ReadAnswer read_clicked_cell(const Question& question, std::string_view typed, const CellRef& expected) {
    const Run& run = question.scope.run();
    const Index call = question.scope.focus().call;
    const Reading<TypedCell> reading =
        read_cell(typed, tensor_names(run.graph(), call), box_labels(question, expected.node));
    if (!reading.value) return {.problem = reading.problem};
    const TypedCell& named = *reading.value;
    const std::string tensor = named.tensor.empty() ? run.graph()[expected.node].name : named.tensor;
    const NodeId node = run.graph().find(call, tensor).value_or(expected.node);
    const Reading<Cell> at = reading_or_problem([&] { return Reading<Cell>{cell_in(run, run.graph()[node], named)}; });
    if (!at.value) return {.problem = at.problem};
    if (named.call && (*named.call < 1 || *named.call > std::ssize(run.graph().calls)))
        return {.problem = fmt::format("There is no forward pass {}.", *named.call)};
    const std::optional<CellRef> cell =
        cell_at(run.graph(), call,
                fmt::format("{}[{},{},{}]{}", tensor, at.value->plane, at.value->row, at.value->column,
                            named.call ? fmt::format("@{}", *named.call) : ""));
    if (!cell)
        return {.problem = fmt::format("{} has no such cell: its shape is {}.", tensor,
                                       shape_text(run.graph()[node].shape, true))};
    const auto gives = [&question, cell](const Passage& answer) { return cell_meant(question, answer) == cell; };
    return {.read_as = title_of(run, cell->node) + ": " + cell_text(run, *cell),
            .right = matches_any_answer(question, gives),
            .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); },
            .remark = cell->node == expected.node
                          ? "That is the right tensor, but not the right cell of it."
                          : fmt::format("Look in another tensor: {}.", title_of(run, expected.node))};
}

std::string remark_on_op(const Question& question, NodeId clicked) {
    const Run& run = question.scope.run();
    const Node& node = run.graph()[clicked];
    const std::optional<NodeId> meant =
        run.graph().find(question.scope.focus().call, question.scope.evaluate(question.exercise->answer).text());
    if (!node.is_step() || !meant) return "";
    const Node& right = run.graph()[*meant];
    if (right.part != node.part || right.place.same_block(node.place))
        return "That is another op. " + sentence_of(run, clicked);
    return fmt::format("That is the right kind of op, but the question is about {}.",
                       place_text(run.spec(), right.place));
}

ReadAnswer read_click_answer(const Question& question, std::string_view typed) {
    if (const std::optional<CellRef> expected = cell_meant(question, question.exercise->answer))
        return read_clicked_cell(question, typed, *expected);
    const Run& run = question.scope.run();
    const Index call = question.scope.focus().call;
    const NodeId expected =
        run.graph().find(call, question.scope.evaluate(question.exercise->answer).text()).value_or(no_node);
    const Reading<std::string> reading =
        read_node_name(typed, tensor_names(run.graph(), call), box_labels(question, expected));
    const std::optional<NodeId> node = reading.value ? run.graph().find(call, *reading.value) : std::nullopt;
    if (!node) return {.problem = reading.problem};
    const auto gives = [&question, name = run.graph()[*node].name](const Passage& answer) {
        return question.scope.evaluate(answer).text() == name;
    };
    return {.read_as = fmt::format("{} ({})", title_of(run, *node), run.graph()[*node].name),
            .right = matches_any_answer(question, gives),
            .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); },
            .remark = remark_on_op(question, *node)};
}

std::string type_click_answer(const Question& question, const Passage& answer) {
    const std::optional<CellRef> cell = cell_meant(question, answer);
    return cell ? typed_cell_text(question.scope.run().graph(), *cell) : question.scope.evaluate(answer).text();
}

std::string value_in_use(const Setting& setting, const Scene& scene, const Run& run) {
    return scene.text_in_use(setting, run.request.setup);
}

ReadAnswer read_goal_answer(const Question& question, std::string_view typed) {
    const Exercise& exercise = *question.exercise;
    const Reading<Changes> reading = read_changes(typed);
    if (!reading.value) return {.problem = reading.problem};
    for (const Change& change : *reading.value) {
        if (std::find(exercise.allow.begin(), exercise.allow.end(), change.key) == exercise.allow.end())
            return {.problem =
                        fmt::format("Here you may change only {}, not {}.", listed(exercise.allow, "and"), change.key)};
    }
    const LessonScope tried = question.scope.with(*reading.value);
    try {
        tried.run();
    } catch (const InputError& error) {
        return {.problem = error.what()};
    }
    const auto meets = [tried](const Passage& condition) {
        try {
            return tried.holds(condition);
        } catch (const InputError&) {
            // Such as a goal about head 3, in a model that is left with two.
            return false;
        }
    };
    return {.read_as = reading.read_as,
            .right = meets(exercise.goal),
            .makes =
                [&question, tried, meets](const KnownMistake& mistake) {
                    if (!mistake.when.empty()) return meets(mistake.when);
                    const LessonScope mistaken = question.scope.with(question.scope.changes(mistake.answer));
                    return std::ranges::all_of(question.exercise->allow, [&](const std::string& key) {
                        return value_in_use(setting_named(key), tried.scene(), tried.run()) ==
                               value_in_use(setting_named(key), mistaken.scene(), mistaken.run());
                    });
                },
            .remark = "The model runs with those settings, but does not meet the goal."};
}

}  // namespace

AnswerForm click_answers() {
    return {read_click_answer, type_click_answer};
}

AnswerForm goal_answers() {
    return {read_goal_answer, [](const Question& question, const Passage& answer) {
                return changes_answer_text(question.scope.changes(answer));
            }};
}

std::string typed_from_scene(const Question& question, const View& view) {
    const Exercise& exercise = *question.exercise;
    if (exercise.kind == ExerciseKind::Goal) {
        Changes changed;
        for (const std::string& key : exercise.allow) {
            if (view.scene.text(setting_named(key)) != question.scene.text(setting_named(key)))
                changed.push_back({key, value_in_use(setting_named(key), view.scene, view.run)});
        }
        return changed.empty() ? "" : changes_answer_text(changed);
    }
    if (exercise.kind != ExerciseKind::Click) return "";
    const bool on_cell =
        view.scene.has(setting::cell) && view.scene.get(setting::cell) != question.scene.get(setting::cell);
    if (cell_meant(question, exercise.answer))
        return on_cell ? typed_cell_text(view.graph(), view.focus.trail.back()) : "";
    if (on_cell) return view.graph()[view.focus.trail.back().node].name;
    return view.scene.get(setting::step) == question.scene.get(setting::step) ? "" : view.cursor().name;
}

}  // namespace blockscope
