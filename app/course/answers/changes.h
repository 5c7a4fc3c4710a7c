#pragma once

#include <string>
#include <string_view>

#include "app/course/answers/reading.h"
#include "app/session/scene/scene.h"

namespace blockscope {

/// Settings, from "loops=4, cache=last" or "KV heads: 2; block = parallel", with keys and values as a scene stores
/// them.
Reading<Changes> read_changes(std::string_view typed);
/// "loops=4, cache=last". It reads back as the same changes.
std::string changes_answer_text(const Changes& changes);

}  // namespace blockscope
