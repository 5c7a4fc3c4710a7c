#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/index.h"
#include "engine/base/steps.h"

namespace blockscope {

/// Bytes that are read a piece at a time, so that a checkpoint is never in memory twice.
struct ByteSource {
    /// What messages call it.
    std::string name;
    Index size = 0;
    /// The range must lie within `size`. Several threads may read at once.
    std::function<std::string(Range)> read;
    /// Where reading at once is slow: starts to fetch the range between turns, and says whether it has come.
    std::function<bool(Range)> fetch;
    /// Where a read would not fail for it: whether the file has been written to since it was opened.
    std::function<bool()> has_changed;

    /// For a file that is read from end to end.
    Steps<std::string> read_in_steps(Range range) const {
        co_await Pause();
        for (bool can_wait = true; can_wait && fetch && !fetch(range);) can_wait = co_await Idle();
        co_return read(range);
    }
};

/// The bytes must outlive it.
inline ByteSource source_in_memory(std::string name, std::string_view bytes) {
    return {std::move(name), std::ssize(bytes),
            [bytes](Range range) { return std::string(bytes.substr(range.first, range.size)); }};
}

}  // namespace blockscope
