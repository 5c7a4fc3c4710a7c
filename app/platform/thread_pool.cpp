#include "app/platform/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <system_error>

namespace blockscope {

Index ThreadPool::usual_size() {
    static const Index cores = std::clamp<Index>(std::thread::hardware_concurrency(), 1, 8);
    return cores;
}

void ThreadPool::share(Index pieces, const std::function<void(Index)>& work) {
    try {
        while (std::ssize(threads_) + 1 < size_)
            threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    } catch (const std::system_error&) {
        size_ = std::ssize(threads_) + 1;
    }
    work_ = &work;
    first_ = offered_;
    offered_ += pieces;
    while (finished_ < offered_) {
        if (!do_a_piece()) std::this_thread::yield();
    }
}

bool ThreadPool::do_a_piece() {
    Index piece = claimed_;
    if (piece >= offered_ || !claimed_.compare_exchange_strong(piece, piece + 1)) return false;
    (*work_)(piece - first_);
    ++finished_;
    return true;
}

void ThreadPool::serve(const std::stop_token& stop) {
    constexpr Index eager_looks = 2000;
    for (Index looks = 0; !stop.stop_requested(); looks = do_a_piece() ? 0 : looks + 1) {
        if (looks > eager_looks) {
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        } else if (looks > 0) {
            std::this_thread::yield();
        }
    }
}

}  // namespace blockscope
