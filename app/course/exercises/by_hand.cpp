#include "app/course/exercises/by_hand.h"

#include <algorithm>
#include <cmath>

namespace blockscope {

bool is_worked_by_hand(const Question& question, double typed) {
    const Exercise& exercise = *question.exercise;
    if (question.form.integer || (exercise.working.empty() && exercise.kind != ExerciseKind::Cell)) return false;
    const Passage& working = exercise.working.empty() ? exercise.answer : exercise.working;
    const double exact = question.scope.evaluate(exercise.answer).number();
    const double last_digit = std::pow(10.0, -exercise.decimals);
    // A step that is rounded to nothing can lead anywhere.
    const double furthest = std::max(5 * last_digit, 0.02 * std::abs(exact));
    if (std::abs(typed - exact) > furthest + last_digit) return false;

    // People round some kinds of step and not others, and the hints round what was worked from the exact numbers.
    double min = exact;
    double max = exact;
    for (const LessonScope& givens : {question.scope.rounded(exercise.decimals), question.scope}) {
        for (int way = 0; way < 16; ++way) {
            const HandRounding rounding{exercise.decimals, (way & 1) != 0, (way & 2) != 0, (way & 4) != 0,
                                        (way & 8) != 0};
            try {
                const double result = givens.by_hand(rounding).evaluate(working).number();
                if (std::abs(result - exact) > furthest) continue;
                min = std::min(min, result);
                max = std::max(max, result);
            } catch (const InputError&) {
                continue;
            }
        }
    }
    const double half_digit = last_digit / 2 * (1 + 1e-6);
    return typed >= min - half_digit && typed <= max + half_digit;
}

}  // namespace blockscope
