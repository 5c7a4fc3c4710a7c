#pragma once

#include <chrono>
#include <thread>

#include "app/platform/scheduler.h"

namespace blockscope {

/// Calls `frame` as a window would, until it says that it is done. Gives the number of frames before that one.
template <class Frame>
int frames_until(Scheduler& scheduler, const Frame& frame) {
    for (int frames = 0;; ++frames) {
        scheduler.begin_frame();
        const bool done = frame();
        scheduler.end_frame();
        if (done) return frames;
        if (!scheduler.needs_time()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        scheduler.work_for(0.002);
    }
}

/// Asks a ResultCache in every frame until it has the result.
template <class Ask>
auto awaited(Scheduler& scheduler, const Ask& ask) {
    decltype(ask()) found;
    frames_until(scheduler, [&] { return !(found = ask()).waiting(); });
    return found.value;
}

}  // namespace blockscope
