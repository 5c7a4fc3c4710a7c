#pragma once

#include <chrono>
#include <future>
#include <stop_token>
#include <thread>
#include <utility>

namespace blockscope {

/// Work on a thread of its own. `work(stop_token)` should look at the token often: ending a Job asks it to stop, and
/// waits.
template <class Result>
class Job {
public:
    template <class Work>
    explicit Job(Work work) {
        std::packaged_task<Result(std::stop_token)> task(std::move(work));
        result_ = task.get_future();
        thread_ = std::jthread(std::move(task));
    }

    void cancel() { thread_.request_stop(); }
    bool done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    /// Once only. Waits for the work, and throws what it threw.
    Result take() { return result_.get(); }

private:
    std::future<Result> result_;
    std::jthread thread_;
};

}  // namespace blockscope
