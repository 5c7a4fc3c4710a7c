#pragma once

#include <string>

#include "app/session/runs/run.h"

namespace blockscope::wording {

/// What a step does, if the run's mistake makes its usual sentence untrue; otherwise empty.
std::string mistaken_step_sentence(const Run& run, NodeId id);

}  // namespace blockscope::wording
