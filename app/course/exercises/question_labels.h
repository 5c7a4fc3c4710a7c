#pragma once

#include "app/course/answers/axis_labels.h"
#include "app/course/answers/ranges.h"
#include "app/course/exercises/question.h"

namespace blockscope {

/// What each of the `rank` axes of a shape counts, as far as the model and the question tell.
std::vector<AxisNames> axes_asked(const Question& question, const Asked& asked, std::size_t rank);

/// Whose ranges are asked for.
RangeOwners owners_asked(const Exercise& exercise, const Asked& asked, std::size_t ranges);

}  // namespace blockscope
