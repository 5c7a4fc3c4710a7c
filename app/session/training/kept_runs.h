#pragma once

#include <vector>

#include "app/platform/path.h"
#include "app/session/training/user_run.h"

namespace blockscope {

/// The finished training runs of every window, in `runs/` of the data folder. Each is a model folder that also holds
/// its settings and curves. Failures throw an InputError.
class KeptRuns {
public:
    /// With an empty folder nothing can be kept.
    explicit KeptRuns(const Path& data_folder);

    /// Takes a number from `first` up that no window has used. `text` is the user's training text, if there is one, or
    /// the folder of a kept run that holds it. The run keeps a copy, if that is still there.
    Index reserve(Index first, Path text) const;
    /// The run must have finished, and its number must be reserved.
    void keep(const UserRun& run) const;
    void remove(Index number) const;

    /// Of the finished runs, in order.
    std::vector<Index> numbers() const;
    UserRun read(Index number) const;
    Path folder_of(Index number) const;

private:
    Path folder_;
};

}  // namespace blockscope
