#pragma once

#include <list>
#include <thread>

#include "app/platform/future.h"
#include "app/platform/thread_pool.h"

namespace blockscope {

enum class Threads { On, Off };

/// Runs all slow work: on threads where there are threads, and otherwise in slices between frames. `work` returns
/// Steps or a plain value. It can outlive whoever started it, so it must own all that it uses. Only one thread may use
/// a scheduler and its futures.
class Scheduler {
public:
    explicit Scheduler(Threads threads = Threads::On) : threads_(threads) {}
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// Finishes what must finish, and cancels the rest.
    ~Scheduler();

    template <class Work>
    Future<ResultOf<Work>> start(Work work) {
        return schedule(std::move(work), false);
    }

    /// For short work on the user's files. It is done in the order of these calls, and is never cancelled.
    template <class Work>
    Future<ResultOf<Work>> queue(Work work) {
        return schedule(std::move(work), true);
    }

    /// Now, on this thread.
    template <class Result>
    Result finish(Steps<Result> steps) const {
        return threads_ == Threads::On ? finish_on_all_cores(std::move(steps)) : steps.finish();
    }

    /// Ends `held` elsewhere: freeing a large trace or a checkpoint takes tens of milliseconds.
    template <class Held>
    void let_go(Held held) {
        start([held = std::move(held)] {}).let_finish();
    }

    /// Whether there is work that goes on only in work_for().
    bool needs_time() const;
    /// Shares about this much time among that work. By default, with a frame, well within the 50 ms after which a click
    /// feels late.
    void work_for(double seconds = 0.015);

    /// For a host whose files can be reached only at certain moments: work_for() then leaves queued work alone.
    void leave_queue_to_host() { host_runs_queue_ = true; }
    bool queue_waits() const { return last_queued_ && !last_queued_->has_ended(); }
    void finish_queue();

    /// What a frame may not have seen the end of, so that another is needed.
    struct Outstanding {
        bool queued = false;
        bool asked_for = false;
    };
    void begin_frame();
    /// Cancels the work that was asked for before, and not in this frame.
    Outstanding end_frame();
    /// Whether all queued work had ended when this frame began, and none has been queued since.
    bool queue_is_empty() const { return last_queued_ == nullptr; }

private:
    struct Running {
        std::shared_ptr<Job> job;
        std::thread thread;
    };

    template <class Work>
    static Steps<> deliver(Steps<ResultOf<Work>> steps, std::shared_ptr<typename Future<ResultOf<Work>>::Slot> slot) {
        if constexpr (std::is_void_v<ResultOf<Work>>) {
            co_await steps;
        } else {
            ResultOf<Work> result = co_await steps;
            slot->emplace(std::move(result));
        }
    }

    template <class Work>
    Future<ResultOf<Work>> schedule(Work work, bool queued) {
        const auto slot = std::make_shared<typename Future<ResultOf<Work>>::Slot>();
        return {add(deliver<Work>(steps_of(std::move(work)), slot), queued), slot};
    }

    std::shared_ptr<Job> add(Steps<> steps, bool queued);
    bool takes_turns(const Job& job) const;
    void forget_ended(bool asked_for_too);

    Threads threads_;
    bool host_runs_queue_ = false;
    std::list<Running> running_;
    std::shared_ptr<Job> last_queued_;
};

}  // namespace blockscope
