#pragma once

#include "app/course/exercises/question.h"

namespace blockscope {

/// Whether `typed` is what the exercise's working gives to someone who rounds at each step, as one does on paper.
bool is_worked_by_hand(const Question& question, double typed);

}  // namespace blockscope
