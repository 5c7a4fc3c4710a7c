#pragma once

#include <optional>
#include <vector>

#include "app/platform/job.h"
#include "app/session/runs/run.h"

namespace blockscope {

/// Scores a run's weights as they are now wired, on the examples that scored them after training, on another thread.
class RewiredAccuracy {
public:
    /// Call it every frame, with a request whose model has a task. It starts anew when the setup changes.
    void follow(const Request& request);

    bool measuring() const { return job_.has_value(); }
    /// Nothing while measuring, or if this wiring cannot read the task's examples.
    std::optional<double> accuracy() const { return accuracy_; }

private:
    using Measuring = Job<std::optional<double>>;

    ModelPtr source_;
    Setup setup_;
    std::optional<Measuring> job_;
    /// Stale jobs that have been asked to stop; dropping one at once would wait for it.
    std::vector<Measuring> stopping_;
    std::optional<double> accuracy_;
};

}  // namespace blockscope
