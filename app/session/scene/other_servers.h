#pragma once

#include "app/platform/path.h"
#include "app/session/scene/scene.h"

namespace blockscope {

/// Windows logs in to any server that a path names, so a path that was read from a file in `folder` may name only that
/// folder's server, or one that holds the user's own folders. Throws an InputError if it names another.
void refuse_other_server(const Path& written, const Path& folder);
/// The same for every path of a scene.
void refuse_other_servers(const Scene& scene, const Path& folder = {});

}  // namespace blockscope
