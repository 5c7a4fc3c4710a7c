#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/course/answers/asked.h"
#include "app/course/answers/axis_labels.h"
#include "app/course/answers/reading.h"
#include "engine/base/index.h"

namespace blockscope {

/// The sizes in the order of `axes`, from "4×6", "(4, 6)", "4 by 6", "6 columns, 4 rows" or "torch.Size([4, 6])".
Reading<std::vector<Index>> read_shape(std::string_view typed, const std::vector<AxisNames>& axes = {{}, {}},
                                       const Asked& asked = {});
/// "4 × 6"
std::string shape_answer_text(const std::vector<Index>& sizes);

}  // namespace blockscope
