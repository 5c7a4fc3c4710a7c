#pragma once

#include <variant>

#include "app/platform/job.h"

namespace blockscope {

/// What scheduled work will give. Dropping or replacing it cancels the work, and does not wait for that.
template <class Result = void>
class [[nodiscard]] Future {
public:
    using Slot = std::optional<std::conditional_t<std::is_void_v<Result>, std::monostate, Result>>;

    /// Of no work.
    Future() = default;
    Future(std::shared_ptr<Job> job, std::shared_ptr<Slot> slot) : job_(std::move(job)), slot_(std::move(slot)) {}
    Future(Future&&) noexcept = default;
    Future& operator=(Future&& other) noexcept {
        Future taken(std::move(other));
        std::swap(job_, taken.job_);
        std::swap(slot_, taken.slot_);
        return *this;
    }
    ~Future() {
        if (job_) job_->cancel();
    }

    /// Whether there is a result to come, or to take.
    explicit operator bool() const { return job_ && (!job_->is_cancelled() || job_->has_finished()); }
    /// Whether take() would not wait.
    bool ready() const { return job_ && job_->has_finished(); }
    /// From 0 to 1, as the work last reported it.
    double progress() const { return job_ ? job_->progress() : 0; }

    /// Waits for the work, and gives its result or throws what it threw. The future is then of no work.
    Result take() {
        const Future taken = std::move(*this);
        taken.job_->hold(false);
        taken.job_->wait();
        taken.job_->throw_any_failure();
        if constexpr (!std::is_void_v<Result>) return std::move(*taken.slot_).value();
    }

    /// Stops the work at its next pause, or lets it go on.
    void hold(bool held) { job_->hold(held); }
    /// From the first call on, the work is cancelled at the end of any frame without one.
    void ask_again() { job_->asked_for = true; }
    /// For a save: it is never cancelled, and the program does not end before it has.
    void let_finish() { job_->must_finish = true; }

private:
    std::shared_ptr<Job> job_;
    std::shared_ptr<Slot> slot_;
};

}  // namespace blockscope
