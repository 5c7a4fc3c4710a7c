#pragma once

#include "app/course/progress/progress.h"
#include "app/session/scene/scene.h"

namespace blockscope {

/// The scene without what says where its owner was: the page, the lesson, the assignment and the training text.
Scene scene_to_attach(const Scene& scene);

/// The work as it may leave this computer: its scenes name none of the user's folders. A trained model in such a folder
/// is carried, and any other is named by the folder's own name alone.
Progress without_own_paths(Progress progress);

}  // namespace blockscope
