#pragma once

#include "app/session/scene/scene.h"

namespace blockscope {

/// Refuses a run that is past a limit before its checkpoint's weights are read, which takes seconds and gigabytes.
void refuse_before_loading(const Scene& scene);

}  // namespace blockscope
