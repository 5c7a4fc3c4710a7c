#pragma once

#include <memory>
#include <vector>

#include "app/session/models/library.h"
#include "app/session/settings/setup.h"
#include "engine/graph/run_limits.h"

namespace blockscope {

struct SideB;

/// A scene's computation, checked and not yet carried out.
struct Request {
    ModelPtr source;
    Setup setup;
    std::vector<Index> prompt;
    /// The most forward passes; in a Run, those that were made.
    Index calls = 1;
    bool stop_at_end = true;
    RunEstimate estimate;
    /// Null unless the scene has a `compare` setting.
    std::shared_ptr<const SideB> side_b;

    /// Whether decoding stops once this token is chosen.
    bool stops_at(Index token) const;
    /// Whether it takes, with the runs that it is compared with, at most a few frames' time.
    bool is_quick() const;
};

/// Throws an InputError if the scene cannot be run.
Request prepare(Library& library, const Scene& scene);

}  // namespace blockscope
