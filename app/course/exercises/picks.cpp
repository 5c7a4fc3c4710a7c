#include <fmt/core.h>

#include <numeric>

#include "app/course/answers/changes.h"
#include "app/course/answers/options.h"
#include "app/course/exercises/answer_forms.h"
#include "app/course/expressions/expression.h"
#include "app/course/format/tensor_names.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::size_t option_numbered(const Question& question, Index number) {
    if (number < 1 || number > std::ssize(question.options))
        throw InputError(fmt::format("There is no option {}: they run from 1 to {}.", number, question.options.size()));
    return number - 1;
}

/// The exercise's option that an author's answer names, by its number or its words.
std::size_t option_meant(const Question& question, const Passage& answer) {
    const LessonValue value = question.scope.evaluate(answer);
    if (value.kind != LessonValue::Kind::Text) return option_numbered(question, value.integer());
    const std::vector<std::string> options = question.plain_options();
    const auto found = std::find(options.begin(), options.end(), value.text());
    if (found == options.end()) throw InputError(fmt::format("No option reads \"{}\".", value.text()));
    return question.sources[found - options.begin()];
}

Index place_shown(const Question& question, std::size_t source) {
    return std::find(question.sources.begin(), question.sources.end(), source) - question.sources.begin();
}

ReadAnswer read_choice_answer(const Question& question, std::string_view typed) {
    const Reading<Index> reading = read_choice(typed, question.plain_options());
    if (!reading.value) return {.problem = reading.problem};
    const auto gives = [&question, chosen = question.sources[*reading.value]](const Passage& answer) {
        return option_meant(question, answer) == chosen;
    };
    return {.read_as = reading.read_as,
            .right = matches_any_answer(question, gives),
            .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); }};
}

/// How far the logits still are from the sound model's after this repair.
double error_after_repair(const Question& question, std::size_t source) {
    const Passage& repair = question.exercise->repairs[source];
    return repair.blame([&] {
        const RunPtr repaired =
            question.scope.runner().run(changed_scene(question.scene, question.scope.changes(repair)));
        return largest_difference(question.scope.run(), *repaired, "logits");
    });
}

constexpr double repaired_within = 1e-3;

ReadAnswer read_fault_answer(const Question& question, std::string_view typed) {
    const Exercise& exercise = *question.exercise;
    std::string letter(typed);
    const Reading<Changes> as_settings = read_changes(typed);
    for (std::size_t i = 0; i < exercise.repairs.size(); ++i) {
        if (as_settings && as_settings.read_as == changes_answer_text(question.scope.changes(exercise.repairs[i])))
            letter = option_letter(place_shown(question, i));
    }
    const Reading<Index> reading = read_choice(letter, question.plain_options());
    if (!reading.value) return {.problem = reading.problem};
    const std::size_t chosen = question.sources[*reading.value];
    const double error = error_after_repair(question, chosen);
    return {.read_as = reading.read_as,
            .right = error < repaired_within,
            .makes = [&question,
                      chosen](const KnownMistake& mistake) { return option_meant(question, mistake.answer) == chosen; },
            .remark = fmt::format("After that repair a logit is still {} away from the sound model's.",
                                  format_lesson_value(LessonValue::of(error)))};
}

std::string type_fault_answer(const Question& question, const Passage& answer) {
    if (!answer.empty()) return option_letter(place_shown(question, option_meant(question, answer)));
    if (largest_difference(question.scope.run(), *question.scope.runner().run(question.scene), "logits") <
        repaired_within)
        throw question.exercise->fault.error("This fault changes no logit, so there is nothing to find.");
    for (std::size_t i = 0; i < question.sources.size(); ++i) {
        if (error_after_repair(question, i) < repaired_within) return option_letter(place_shown(question, i));
    }
    throw InputError("None of the repairs gives back the logits of the sound model.");
}

std::vector<NodeId> ops_to_order(const Question& question) {
    std::vector<NodeId> nodes;
    for (const Passage& op : question.exercise->ops)
        nodes.push_back(op.blame([&] {
            return lesson_tensor(question.scope.run().graph(), question.scope.focus().call, question.scope.plain(op));
        }));
    return nodes;
}

bool op_needs(const Graph& graph, NodeId later, NodeId earlier) {
    if (earlier >= later) return false;
    std::vector<bool> needed(later + 1);
    needed[later] = true;
    for (NodeId id = later; id > earlier; --id) {
        for (const NodeId input : graph[id].inputs) needed[input] = needed[input] || needed[id];
    }
    return needed[earlier];
}

/// The first two options, by their places in the exercise, of which the first stands before the second and needs it.
std::optional<std::pair<std::size_t, std::size_t>> first_misplaced(const Question& question,
                                                                   const std::vector<std::size_t>& order) {
    const std::vector<NodeId> nodes = ops_to_order(question);
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (std::size_t j = i + 1; j < order.size(); ++j) {
            if (nodes.empty() ? order[i] > order[j]
                              : op_needs(question.scope.run().graph(), nodes[order[i]], nodes[order[j]]))
                return std::pair(order[i], order[j]);
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> options_listed(const Question& question, const Passage& answer) {
    std::vector<std::size_t> listed;
    for (const Index number : question.scope.evaluate(answer).integers())
        listed.push_back(option_numbered(question, number));
    return listed;
}

ReadAnswer read_order_answer(const Question& question, std::string_view typed) {
    const std::vector<std::string> options = question.plain_options();
    const Reading<std::vector<Index>> reading = read_order(typed, options);
    if (!reading.value) return {.problem = reading.problem};
    std::vector<std::size_t> order;
    for (const Index shown : *reading.value) order.push_back(question.sources[shown]);
    const auto misplaced = first_misplaced(question, order);
    if (!misplaced) return {.read_as = reading.read_as, .right = true};
    return {.read_as = reading.read_as,
            .makes =
                [&question, order](const KnownMistake& mistake) {
                    const std::vector<std::size_t> listed = options_listed(question, mistake.answer);
                    std::vector<std::size_t> kept = order;
                    std::erase_if(kept, [&](std::size_t option) {
                        return std::find(listed.begin(), listed.end(), option) == listed.end();
                    });
                    return kept == listed;
                },
            .remark = fmt::format("“{}” cannot come before “{}”.", options[place_shown(question, misplaced->first)],
                                  options[place_shown(question, misplaced->second)])};
}

std::string type_order_answer(const Question& question, const Passage& answer) {
    std::vector<std::size_t> order(question.sources.size());
    std::iota(order.begin(), order.end(), 0);
    if (const std::vector<NodeId> nodes = ops_to_order(question); !nodes.empty())
        std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return nodes[a] < nodes[b]; });
    // A mistake names only some options: they trade places, and the others keep theirs.
    const std::vector<std::size_t> listed =
        answer.empty() ? std::vector<std::size_t>{} : options_listed(question, answer);
    std::vector<Index> shown;
    std::size_t next = 0;
    for (const std::size_t option : order) {
        const bool moved = std::find(listed.begin(), listed.end(), option) != listed.end();
        shown.push_back(place_shown(question, moved ? listed[next++] : option));
    }
    return order_text(shown);
}

}  // namespace

bool is_possible_order(const Question& question, const std::vector<std::size_t>& order) {
    return !first_misplaced(question, order);
}

AnswerForm choice_answers() {
    return {read_choice_answer, [](const Question& question, const Passage& answer) {
                return option_letter(place_shown(question, option_meant(question, answer)));
            }};
}

AnswerForm order_answers() {
    return {read_order_answer, type_order_answer};
}

AnswerForm fault_answers() {
    return {read_fault_answer, type_fault_answer};
}

}  // namespace blockscope
