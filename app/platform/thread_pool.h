#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "engine/base/steps.h"

namespace blockscope {

/// Threads that take pieces of work off their owner's hands. They watch for work without blocking, since waking one
/// takes about as long as a piece does, so a pool should last no longer than the computation that it serves.
class ThreadPool final : public Workers {
public:
    /// One for each core, but no more than memory can keep fed.
    static Index usual_size();

    /// `size` counts the owner. The other threads start with the first work.
    explicit ThreadPool(Index size = usual_size()) : size_(size) {}

    Index size() const override { return size_; }
    void share(Index pieces, const std::function<void(Index)>& work) override;

private:
    bool do_a_piece();
    void serve(const std::stop_token& stop);

    Index size_;
    const std::function<void(Index)>* work_ = nullptr;
    /// Pieces are numbered on from one share() to the next, so a slow thread cannot claim one of an earlier share.
    Index first_ = 0;
    std::atomic<Index> offered_ = 0;
    std::atomic<Index> claimed_ = 0;
    std::atomic<Index> finished_ = 0;
    std::vector<std::jthread> threads_;
};

template <class Result>
Result finish_on_all_cores(Steps<Result> steps) {
    ThreadPool pool;
    return steps.finish(&pool);
}

}  // namespace blockscope
