#pragma once

#include "app/platform/path.h"
#include "app/session/check/tensor_check.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// Whether a file that the user opens is meant to be checked, as against a model's weights or anything else.
bool is_learner_file(const Path& path);

Steps<TensorCheck> check_tensor_file(RunPtr run, Path path);

/// Shows the check of this file, which is read anew even if the scene names it already.
Changes changes_to_check(const Scene& scene, const Path& path);
/// Of the scene's `check_file`, which must be set.
Finding<TensorCheck> shown_check(const View& view);

/// Makes the scene's model make that mistake.
Changes changes_to_make(const Run& run, const Diagnosis& diagnosis);

}  // namespace blockscope
