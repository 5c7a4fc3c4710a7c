#include "app/platform/job.h"

#include "app/platform/thread_pool.h"

namespace blockscope {

bool Job::advance(const std::function<bool()>& is_over, Workers* workers) {
    if (after_) std::exchange(after_, nullptr)->wait();
    if (cancelled_ || !steps_) return true;
    Turn turn{.workers = workers};
    if (is_over) {
        turn.is_over = [&](double progress) {
            progress_ = progress;
            return is_over();
        };
    }
    if (!steps_->advance(turn)) return false;
    try {
        steps_->finish();
    } catch (...) {
        failure_ = std::current_exception();
    }
    return finished_ = true;
}

void Job::end() {
    steps_.reset();
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

void Job::run_alone() {
    const auto take_turn = [this] {
        ThreadPool pool;
        return advance([this] { return cancelled_ || held_; }, &pool);
    };
    while (!take_turn()) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !is_held(); });
    }
    end();
}

void Job::run_turn(const std::function<bool()>& is_over) {
    if (!ended_ && advance(is_over, nullptr)) end();
}

void Job::wait() {
    if (!has_thread) run_turn({});
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_ended(); });
}

void Job::cancel() {
    if (must_finish) return;
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
}

void Job::hold(bool held) {
    const std::scoped_lock lock(mutex_);
    held_ = held;
    changed_.notify_all();
}

void Job::throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace blockscope
