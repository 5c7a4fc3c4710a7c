#include <fmt/core.h>

#include <cmath>

#include "app/course/answers/ranges.h"
#include "app/course/answers/shape.h"
#include "app/course/exercises/answer_forms.h"
#include "app/course/exercises/by_hand.h"
#include "app/course/exercises/question_labels.h"
#include "app/session/runs/number_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

double tolerance_for(const Exercise& exercise) {
    const double last_digit = exercise.kind == ExerciseKind::Cell ? std::pow(10.0, -exercise.decimals) : 0;
    return exercise.tolerance.value_or(last_digit) * (1 + 1e-6);
}

ReadAnswer read_number_answer(const Question& question, std::string_view typed) {
    const Exercise& exercise = *question.exercise;
    const NumberForm form{question.form.unit, question.form.integer, asked_in(plain_text(question.text))};
    const Reading<TypedNumber> reading = read_number(typed, form);
    if (!reading.value) return {.problem = reading.problem};
    const TypedNumber number = *reading.value;
    const double tolerance = tolerance_for(exercise);
    // Worked exactly, or from the digits that are printed.
    const auto gives = [&question, number, tolerance](const Passage& answer) {
        const LessonScope printed = question.scope.rounded(question.exercise->decimals);
        return matches(number, question.scope.evaluate(answer).number(), tolerance) ||
               matches(number, printed.evaluate(answer).number(), tolerance);
    };
    ReadAnswer read{.read_as = reading.read_as,
                    .right = matches_any_answer(question, gives) ||
                             (!exercise.working.empty() && gives(exercise.working)) ||
                             is_worked_by_hand(question, number.value),
                    .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); }};

    const double expected = question.scope.evaluate(exercise.answer).number();
    if (matches_with_prefix_swapped(number, expected, tolerance)) {
        read.makes = {};
        read.remark =
            "The digits are right, but the unit is not. GB, MB and kB count in thousands: 1 GB is 1,000,000,000 bytes. "
            "GiB, MiB and KiB count in 1,024s: 1 GiB is 1,073,741,824 bytes.";
    } else if (is_rounded_too_far(number, expected, tolerance)) {
        read.remark = question.form.integer ? "That is close, but this is a count: give it exactly."
                                            : "That is close, but rounded too far. Give more digits.";
    } else if (matches(number, -expected, tolerance)) {
        read.remark = "The size is right. Check the sign.";
    } else if (!read.right && number.scale == 1) {
        // A bare number that is right in bytes or FLOP could mean either, so it is asked about and costs no attempt.
        for (const std::string_view plain_unit : {"B", "FLOP"}) {
            const Reading<TypedNumber> plain = read_number(fmt::format("{} {}", typed, plain_unit), form);
            if (!plain.value || plain.value->scale >= 1 || !matches(*plain.value, expected, tolerance)) continue;
            return {.problem = fmt::format("A number with no unit is read in {}. If you mean {}, write that after it.",
                                           question.form.unit, plain_unit == "B" ? "bytes" : plain_unit)};
        }
    }
    return read;
}

ReadAnswer read_shape_answer(const Question& question, std::string_view typed) {
    const std::vector<Index> expected = question.scope.evaluate(question.exercise->answer).integers();
    const Asked asked = asked_in(plain_text(question.text));
    const Reading<std::vector<Index>> reading = read_shape(typed, axes_asked(question, asked, expected.size()), asked);
    if (!reading.value) return {.problem = reading.problem};
    const std::vector<Index> sizes = *reading.value;
    const auto gives = [&question, sizes](const Passage& answer) {
        return question.scope.evaluate(answer).integers() == sizes;
    };
    return {.read_as = reading.read_as,
            .right = matches_any_answer(question, gives),
            .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); },
            .remark = sizes.size() != expected.size()
                          ? fmt::format("This shape has {}.", counted(std::ssize(expected), "size"))
                      : std::is_permutation(sizes.begin(), sizes.end(), expected.begin())
                          ? "Those are the right sizes, in another order."
                          : ""};
}

ReadAnswer read_columns_answer(const Question& question, std::string_view typed) {
    const std::vector<Range> expected = question.scope.evaluate(question.exercise->answer).ranges();
    const RangeOwners owners = owners_asked(*question.exercise, asked_in(plain_text(question.text)), expected.size());
    const Reading<std::vector<Range>> reading = read_ranges(typed, std::ssize(expected), owners);
    if (!reading.value) return {.problem = reading.problem};
    const std::vector<Range> ranges = *reading.value;
    const auto gives = [&question, ranges](const Passage& answer) {
        return question.scope.evaluate(answer).ranges() == ranges;
    };
    return {.read_as = reading.read_as,
            .right = matches_any_answer(question, gives),
            .makes = [gives](const KnownMistake& mistake) { return gives(mistake.answer); },
            .remark = ranges.size() != expected.size()
                          ? fmt::format("The question asks for {}, and you gave {}.",
                                        counted(std::ssize(expected), "range"), ranges.size())
                      : std::is_permutation(ranges.begin(), ranges.end(), expected.begin())
                          ? "Those are the right ranges, in another order."
                          : ""};
}

}  // namespace

AnswerForm number_answers() {
    return {read_number_answer, [](const Question& question, const Passage& answer) {
                const Exercise& exercise = *question.exercise;
                const double value = question.scope.evaluate(answer).number();
                return number_text(exercise.kind == ExerciseKind::Cell ? rounded_to(value, exercise.decimals) : value,
                                   question.form);
            }};
}

AnswerForm shape_answers() {
    return {read_shape_answer, [](const Question& question, const Passage& answer) {
                return shape_answer_text(question.scope.evaluate(answer).integers());
            }};
}

AnswerForm column_answers() {
    return {read_columns_answer, [](const Question& question, const Passage& answer) {
                return ranges_text(question.scope.evaluate(answer).ranges());
            }};
}

}  // namespace blockscope
