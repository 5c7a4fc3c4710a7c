#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

namespace blockscope::bench {

/// The time that this thread has spent computing.
inline double cpu_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

inline double wall_milliseconds() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The 50th is the median and the 100th the largest.
inline double percentile(std::vector<double> values, std::size_t rank) {
    std::sort(values.begin(), values.end());
    return values.at(std::min(values.size() * rank / 100, values.size() - 1));
}

}  // namespace blockscope::bench
