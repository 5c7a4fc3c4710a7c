#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "engine/base/steps.h"

namespace blockscope {

/// One piece of scheduled work, as the Scheduler and its Future share it. Nothing else uses it.
class Job {
public:
    /// `after` must have ended before this one starts.
    Job(Steps<> steps, std::shared_ptr<Job> after) : steps_(std::move(steps)), after_(std::move(after)) {}

    /// All of it, on a thread that has nothing else to do.
    void run_alone();
    /// For a job without a thread: works until `is_over`, or to the end if that is empty.
    void run_turn(const std::function<bool()>& is_over);
    /// Until it has ended. A job without a thread is run here.
    void wait();

    void cancel();
    void hold(bool held);
    bool is_cancelled() const { return cancelled_; }
    bool is_held() const { return held_ && !cancelled_; }
    /// For a job without a thread.
    bool is_idle() const { return steps_ && steps_->is_idle() && !cancelled_; }
    /// It has finished or been cancelled, and all that it held is free.
    bool has_ended() const { return ended_; }
    /// Whether it has ended with a result or a failure.
    bool has_finished() const { return ended_ && finished_; }
    double progress() const { return progress_; }
    void throw_any_failure() const;

    // These belong to the thread that started it.
    bool has_thread = false;
    bool must_finish = false;
    bool is_queued = false;
    /// Nothing, unless it lasts only while it is asked for; then whether it has been in this frame.
    std::optional<bool> asked_for;

private:
    bool advance(const std::function<bool()>& is_over, Workers* workers);
    void end();

    std::optional<Steps<>> steps_;
    std::shared_ptr<Job> after_;
    std::exception_ptr failure_;
    bool finished_ = false;
    std::atomic<double> progress_ = 0;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> held_ = false;
    std::atomic<bool> ended_ = false;
    std::mutex mutex_;
    std::condition_variable changed_;
};

}  // namespace blockscope
