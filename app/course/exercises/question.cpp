#include "app/course/exercises/question.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/course/answers/options.h"
#include "app/course/answers/typed_text.h"
#include "app/course/exercises/answer_forms.h"
#include "app/course/exercises/tensor_answers.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

AnswerForm answer_form_of(ExerciseKind kind) {
    constexpr std::array forms{choice_answers, number_answers, shape_answers, column_answers, order_answers,
                               click_answers,  number_answers, goal_answers,  fault_answers,  tensor_answers};
    return forms.at(static_cast<std::size_t>(kind))();
}

/// A count must be exact. An amount in GiB or GFLOP need not be, even where it comes out whole.
NumberForm number_form_of(const Question& question) {
    const Exercise& exercise = *question.exercise;
    const double answer = exercise.answer.blame([&] { return question.scope.evaluate(exercise.answer).number(); });
    const auto takes = [&](std::string_view typed) { return static_cast<bool>(read_number(typed, {exercise.unit})); };
    const bool amount = takes("1 GiB") || takes("1 GFLOP") || takes("1 ms") || exercise.unit == "%";
    return {exercise.unit,
            exercise.kind == ExerciseKind::Number && !exercise.tolerance && !amount && answer == std::round(answer)};
}

std::string how_to_give_amount(std::string unit) {
    if (unit.empty() || unit == "times") return "Give a number";
    // "million parameters" becomes "millions of parameters".
    const std::string first = unit.substr(0, unit.find(' '));
    if (is_among(first, {"thousand", "million", "billion", "trillion"}))
        unit.insert(first.size(), first == unit ? "s" : "s of");
    return "Answer in " + unit;
}

void deal_options(Question& question) {
    const Exercise& exercise = *question.exercise;
    std::vector<std::size_t>& sources = question.sources;
    sources.resize(exercise.options.size());
    std::iota(sources.begin(), sources.end(), 0);
    Random random(question.seed, exercise.id + " options");
    constexpr int max_deals = 50;
    for (int deal = 0; exercise.shuffle && deal < max_deals; ++deal) {
        for (Index i = std::ssize(sources) - 1; i > 0; --i) std::swap(sources[i], sources[random.below(i + 1)]);
        if (exercise.kind != ExerciseKind::Order || !is_possible_order(question, sources)) break;
    }
    for (const std::size_t source : sources)
        question.options.push_back(parse_option(question.scope.markdown(exercise.options[source])));
}

}  // namespace

std::vector<std::string> Question::plain_options() const {
    std::vector<std::string> all;
    for (const TextLine& option : options) all.push_back(plain_text(option));
    return all;
}

std::string Question::how_to_answer() const {
    switch (exercise->kind) {
        case ExerciseKind::Choice:
        case ExerciseKind::Fault: return "Give the letter of one option.";
        case ExerciseKind::Order: return "Give all the letters in order, first to last.";
        case ExerciseKind::Shape: return "Give the sizes in order, as in 5 × 7.";
        case ExerciseKind::Columns: return "Give each range as first–last, with commas between.";
        case ExerciseKind::Goal:
            return fmt::format("Give settings as key=value. You may change {}.", listed(exercise->allow, "and"));
        case ExerciseKind::Click:
            return scope.evaluate(exercise->answer).text().ends_with(']')
                       ? "Name the cell, as in \"token 1, column 0\" or \"head 1, token 2, key 1\"."
                       : "Name the op by its tensor, as in \"layer 1 attn scores\".";
        case ExerciseKind::Cell: return fmt::format("Give {}.", counted(exercise->decimals, "decimal"));
        case ExerciseKind::Tensors: return how_to_hand_in_tensors(*this);
        case ExerciseKind::Number: break;
    }
    const std::string what = how_to_give_amount(form.unit);
    if (exercise->tolerance > 0.0) return fmt::format("{}, to within {}.", what, *exercise->tolerance);
    return what + (form.integer || exercise->tolerance ? ", exactly." : ", to three significant digits.");
}

std::string Question::plain() const {
    std::string all = plain_text(text) + "\n\n";
    for (Index i = 0; i < std::ssize(options); ++i)
        all += fmt::format("{}. {}\n", option_letter(i), plain_text(options[i]));
    return all + (options.empty() ? "" : "\n") + how_to_answer();
}

Scene Question::proof() const {
    const LessonScope solved =
        exercise->kind == ExerciseKind::Goal ? scope.with(scope.changes(exercise->answer)) : scope;
    return changed_scene(solved.scene(), solved.changes(exercise->show));
}

Question pose_question(LessonRunner& runner, const Exercise& exercise, Index seed) {
    if (!exercise.seeded()) seed = 0;
    return exercise.place.blame([&] {
        Question question{&exercise, seed, LessonScope(runner, exercise.backdrop, seed, exercise.id)};
        question.scene = changed_scene(question.scope.scene(), question.scope.changes(exercise.fault));
        question.text = question.say(exercise.question);
        if (exercise.kind == ExerciseKind::Number || exercise.kind == ExerciseKind::Cell)
            question.form = number_form_of(question);
        deal_options(question);
        return question;
    });
}

bool matches_any_answer(const Question& question, const std::function<bool(const Passage&)>& matches) {
    const Exercise& exercise = *question.exercise;
    return matches(exercise.answer) || std::any_of(exercise.also.begin(), exercise.also.end(), matches);
}

Judgement judge_answer(const Question& question, std::string_view typed) {
    const Exercise& exercise = *question.exercise;
    const ReadAnswer read = exercise.place.blame([&] { return answer_form_of(exercise.kind).read(question, typed); });
    if (!read.problem.empty()) return {AnswerVerdict::Unreadable, "", as_paragraph(read.problem)};
    if (read.right) return {AnswerVerdict::Correct, read.read_as};
    for (std::size_t i = 0; read.makes && i < exercise.mistakes.size(); ++i) {
        const KnownMistake& mistake = exercise.mistakes[i];
        if (mistake.answer.blame([&] { return read.makes(mistake); }))
            return {AnswerVerdict::Wrong, read.read_as, question.say(mistake.feedback), i};
    }
    return {AnswerVerdict::Wrong, read.read_as, read.remark.empty() ? RichText{} : as_paragraph(read.remark)};
}

std::string shown_answer(const Question& question, const std::string& typed) {
    return question.exercise->kind == ExerciseKind::Tensors ? judge_answer(question, typed).read_as : typed;
}

std::string typed_solution(const Question& question) {
    const Exercise& exercise = *question.exercise;
    return exercise.answer.file.empty()
               ? exercise.place.blame([&] { return answer_form_of(exercise.kind).type(question, {}); })
               : typed_mistake(question, {exercise.answer});
}

std::string typed_mistake(const Question& question, const KnownMistake& mistake) {
    return mistake.answer.blame([&] { return answer_form_of(question.exercise->kind).type(question, mistake.answer); });
}

}  // namespace blockscope
