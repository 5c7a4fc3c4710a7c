#pragma once

#include <functional>

#include "app/course/exercises/question.h"

namespace blockscope {

/// A typed answer, read for one question.
struct ReadAnswer {
    std::string read_as;
    /// Why it is unreadable; empty if it is not.
    std::string problem;
    bool right = false;
    std::function<bool(const KnownMistake&)> makes;
    /// For a wrong answer that is no known mistake.
    std::string remark;
};

/// How one kind of exercise is answered. A new kind is a new one of these.
struct AnswerForm {
    ReadAnswer (*read)(const Question& question, std::string_view typed);
    /// An author's answer as a learner would type it; the right one if `answer` is empty.
    std::string (*type)(const Question& question, const Passage& answer);
};

AnswerForm number_answers();
AnswerForm shape_answers();
AnswerForm column_answers();
AnswerForm choice_answers();
AnswerForm order_answers();
AnswerForm fault_answers();
AnswerForm click_answers();
AnswerForm goal_answers();
AnswerForm tensor_answers();

/// Whether `matches` holds for the exercise's answer or for one of its `also`.
bool matches_any_answer(const Question& question, const std::function<bool(const Passage&)>& matches);

/// Whether this order of the exercise's options has each op after all that it needs.
bool is_possible_order(const Question& question, const std::vector<std::size_t>& order);

}  // namespace blockscope
