#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include "engine/base/index.h"

namespace blockscope {

/// Other threads, lent to a computation by whoever runs it.
class Workers {
public:
    virtual ~Workers() = default;
    /// How many pieces can be under way at once.
    virtual Index size() const = 0;
    /// Calls `work` once with each number below `pieces`, in any order, and waits for all. `work` must not throw.
    virtual void share(Index pieces, const std::function<void(Index)>& work) = 0;
};

/// What the runner of a computation gives it for one turn.
struct Turn {
    /// Is asked at every Pause, and told the share of the work done so far. If it is empty, the turn lasts to the end.
    std::function<bool(double progress)> is_over;
    Workers* workers = nullptr;
};

namespace detail {

/// Shared by a computation and all those that it waits for.
struct StepChain {
    const Turn* turn = nullptr;
    /// The innermost; null once the outermost has ended.
    std::coroutine_handle<> next;
    double progress = 0;
    bool paused = false;
    bool idle = false;
};

template <class Result>
struct StepResult {
    void return_value(Result value) { result = std::move(value); }
    Result take() { return std::move(result).value(); }
    std::optional<Result> result;
};

template <>
struct StepResult<void> {
    void return_void() {}
    void take() {}
};

}  // namespace detail

/// Slow work that can stop at any `co_await Pause{}` and go on later, on any thread. Nothing runs until it is awaited,
/// advanced or finished, and destroying it cancels it. What its function takes by reference must outlive it.
///
/// GCC 12 destroys aggregates and lambdas twice if they are made inside a `co_await` expression, so name them first.
template <class Result = void>
class [[nodiscard]] Steps {
public:
    // NOLINTNEXTLINE(readability-identifier-naming): the language fixes this name.
    struct promise_type : detail::StepResult<Result> {
        Steps get_return_object() { return Steps(std::coroutine_handle<promise_type>::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept {
            chain->next = caller;
            return {};
        }
        void unhandled_exception() { failure = std::current_exception(); }

        detail::StepChain own_chain{.next = std::coroutine_handle<promise_type>::from_promise(*this)};
        detail::StepChain* chain = &own_chain;
        std::coroutine_handle<> caller;
        std::exception_ptr failure;
    };

    Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Steps& operator=(Steps&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Steps() {
        if (handle_) handle_.destroy();
    }

    /// Works for one turn, and says whether the work has ended.
    bool advance(const Turn& turn) {
        detail::StepChain& chain = handle_.promise().own_chain;
        chain.turn = &turn;
        chain.idle = false;
        // Each call and return comes back here, so that the stack does not grow with their number.
        for (chain.paused = false; chain.next && !chain.paused;) chain.next.resume();
        chain.turn = nullptr;
        return !chain.next;
    }

    /// Whether its last turn ended at an Idle.
    bool is_idle() const { return handle_.promise().own_chain.idle; }

    /// Does all that is left on this thread, and gives the result or throws what the work threw. Once only.
    Result finish(Workers* workers = nullptr) {
        advance({.workers = workers});
        return await_resume();
    }

    bool await_ready() const noexcept { return false; }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> caller) noexcept {
        promise_type& own = handle_.promise();
        own.caller = caller;
        own.chain = caller.promise().chain;
        own.chain->next = handle_;
    }
    Result await_resume() {
        if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
        return handle_.promise().take();
    }

private:
    explicit Steps(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

    std::coroutine_handle<promise_type> handle_;
};

/// A place where Steps may stop.
class Pause {
public:
    Pause() = default;
    /// Also reports that `done` of `all` parts of the work are done.
    Pause(Index done, Index all) : progress_(static_cast<double>(done) / static_cast<double>(all > 0 ? all : 1)) {}

    bool await_ready() const noexcept { return false; }
    template <class Promise>
    bool await_suspend(std::coroutine_handle<Promise> steps) const {
        detail::StepChain& chain = *steps.promise().chain;
        if (progress_ >= 0) chain.progress = progress_;
        chain.paused = chain.turn->is_over && chain.turn->is_over(chain.progress);
        return chain.paused;
    }
    void await_resume() const noexcept {}

private:
    double progress_ = -1;
};

/// Ends the turn of Steps that wait for something that only happens between turns. Awaiting it gives false if the turn
/// cannot end, so that waiting is in vain.
class Idle {
public:
    bool await_ready() const noexcept { return false; }
    template <class Promise>
    bool await_suspend(std::coroutine_handle<Promise> steps) noexcept {
        detail::StepChain& chain = *steps.promise().chain;
        paused_ = chain.paused = chain.idle = static_cast<bool>(chain.turn->is_over);
        return paused_;
    }
    bool await_resume() const noexcept { return paused_; }

private:
    bool paused_ = false;
};

/// Awaiting it gives the workers of this turn, or null. They may be used until the next Pause.
class LentWorkers {
public:
    bool await_ready() const noexcept { return false; }
    template <class Promise>
    bool await_suspend(std::coroutine_handle<Promise> steps) noexcept {
        workers_ = steps.promise().chain->turn->workers;
        return false;
    }
    Workers* await_resume() const noexcept { return workers_; }

private:
    Workers* workers_ = nullptr;
};

/// Calls `work` with each number below `pieces`: on the turn's workers, or else with a Pause after each.
inline Steps<> each_piece(Index pieces, std::function<void(Index)> work) {
    Workers* const workers = co_await LentWorkers();
    if (workers != nullptr) co_return workers->share(pieces, work);
    for (Index piece = 0; piece < pieces; ++piece) {
        work(piece);
        co_await Pause();
    }
}

namespace detail {

template <class Returned>
struct Unwrapped {
    using Type = Returned;
};

template <class Result>
struct Unwrapped<Steps<Result>> {
    using Type = Result;
};

}  // namespace detail

/// What a function gives in the end, whether it returns that or Steps that lead to it.
template <class Work, class... Arguments>
using ResultOf = typename detail::Unwrapped<std::invoke_result_t<Work&, Arguments...>>::Type;

/// Steps that own `work` and all that it has captured. Work that returns a plain value is one step.
template <class Work>
Steps<ResultOf<Work>> steps_of(Work work) {
    if constexpr (std::is_same_v<std::invoke_result_t<Work&>, ResultOf<Work>>) {
        co_return work();
    } else {
        Steps<ResultOf<Work>> steps = work();
        co_return co_await steps;
    }
}

}  // namespace blockscope
