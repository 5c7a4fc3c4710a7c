#pragma once

#include "app/session/models/library.h"
#include "app/session/scene/scene.h"

// For the scene with which a host starts.
namespace blockscope {

/// Throws an InputError if it names a lesson or a step that there is not.
void check_lesson_named(const Scene& scene);

/// With the kept runs that the scene names, so that they have their titles from the first frame.
Library library_for(const Scene& scene);

}  // namespace blockscope
