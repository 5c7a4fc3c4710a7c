#include "app/platform/scheduler.h"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <vector>

namespace blockscope {
Scheduler::~Scheduler() {
    for (const Running& each : running_) each.job->cancel();
    for (const Running& each : running_) each.job->wait();
    forget_ended(true);
}

std::shared_ptr<Job> Scheduler::add(Steps<> steps, bool queued) {
    forget_ended(false);
    auto job = std::make_shared<Job>(std::move(steps), queued ? last_queued_ : nullptr);
    job->must_finish = job->is_queued = queued;
    if (queued) last_queued_ = job;
    Running& running = running_.emplace_back(Running{job});
    if (threads_ == Threads::Off) return job;
    try {
        job->has_thread = true;
        running.thread = std::thread([job] { job->run_alone(); });
    } catch (const std::system_error&) {
        // The system has no thread to spare. The next in the queue may get one, and could not run this from there.
        job->has_thread = false;
        if (queued) job->wait();
    }
    return job;
}

void Scheduler::forget_ended(bool asked_for_too) {
    running_.remove_if([&](Running& each) {
        if (!each.job->has_ended() || (each.job->asked_for && !asked_for_too)) return false;
        if (each.thread.joinable()) each.thread.join();
        return true;
    });
}

bool Scheduler::takes_turns(const Job& job) const {
    return !job.has_thread && !job.has_ended() && !job.is_held() && !(job.is_queued && host_runs_queue_);
}

bool Scheduler::needs_time() const {
    return std::ranges::any_of(running_,
                               [&](const Running& each) { return takes_turns(*each.job) && !each.job->is_idle(); });
}

void Scheduler::finish_queue() {
    for (const Running& each : running_) {
        if (each.job->is_queued) each.job->wait();
    }
}

void Scheduler::work_for(double seconds) {
    using Clock = std::chrono::steady_clock;
    std::vector<std::shared_ptr<Job>> jobs;
    for (const Running& each : running_) {
        if (takes_turns(*each.job)) jobs.push_back(each.job);
    }
    for (const std::shared_ptr<Job>& job : jobs) {
        const auto end = Clock::now() + std::chrono::duration<double>(seconds / static_cast<double>(jobs.size()));
        job->run_turn([&] { return Clock::now() >= end; });
    }
}

void Scheduler::begin_frame() {
    forget_ended(true);
    if (last_queued_ && last_queued_->has_ended()) last_queued_.reset();
}

Scheduler::Outstanding Scheduler::end_frame() {
    Outstanding outstanding{.queued = !queue_is_empty()};
    for (const Running& each : running_) {
        std::optional<bool>& asked_for = each.job->asked_for;
        if (!asked_for) continue;
        // Another question may be waiting for the place of one that is cancelled now.
        outstanding.asked_for = outstanding.asked_for || !each.job->is_cancelled();
        if (!*asked_for) each.job->cancel();
        asked_for = false;
    }
    return outstanding;
}

}  // namespace blockscope
