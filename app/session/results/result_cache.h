#pragma once

#include "app/platform/scheduler.h"
#include "app/session/results/memo.h"

namespace blockscope {

struct ResultKey {
    /// The results on one topic have one type, and are worked out one at a time.
    std::string topic;
    std::string question;
    /// How many of them are kept. With none, a result is given once.
    std::size_t room = 4;
};

/// Keeps results by key, and works out those that are missing. There is no queue: whoever wants one asks again in every
/// frame, so a question that has gone stale is never started, and work that nobody asks for is cancelled.
/// Only one thread may use it.
class ResultCache {
public:
    ResultCache() = default;
    /// Remembers no more than this many results.
    explicit ResultCache(std::size_t room) : quick_(room, room) {}

    /// For what can be worked out within a frame, but should not be in every one. It throws what `compute` throws.
    template <class Compute>
    std::shared_ptr<const ResultOf<Compute>> remember(const std::string& key, const Compute& compute) {
        using Value = ResultOf<Compute>;
        if (const Finding<void>* known = quick_.find(key)) return std::static_pointer_cast<const Value>(known->value);
        std::shared_ptr<const Value> made = std::make_shared<Value>(compute());
        quick_.keep(key, {made, true});
        return made;
    }

    /// `work` is as a Scheduler takes it, and may take the last result on its topic as a `const Value*`, to reuse what
    /// still holds. Without a scheduler it is done before this returns. An InputError becomes the finding's problem.
    template <class Value, class Work>
    Finding<Value> ask(Scheduler* scheduler, const ResultKey& key, Work work) {
        const bool reuses_last = !std::is_invocable_v<Work&>;
        const Finding<void> found = find_or_start(
            scheduler, key, reuses_last, [&](Answer last) { return answer<Value>(std::move(work), std::move(last)); });
        return {std::static_pointer_cast<const Value>(found.value), found.current, found.problem};
    }

    /// What ask() would give at once, without starting any work; nothing if that is "not yet".
    template <class Value>
    std::optional<Finding<Value>> known(const ResultKey& key) {
        const auto topic = topics_.find(key.topic);
        const Finding<void>* found = topic == topics_.end() ? nullptr : topic->second.results.find(key.question);
        if (found == nullptr) return std::nullopt;
        return Finding<Value>{std::static_pointer_cast<const Value>(found->value), found->current, found->problem};
    }

private:
    using Answer = std::shared_ptr<const void>;

    struct Topic {
        explicit Topic(std::size_t room) : results(room, room) {}

        Memo results;
        Answer last;
        std::string in_hand;
        Future<Finding<void>> working;
    };

    template <class Value, class Work>
    static Steps<Answer> answer(Work work, Answer last) {
        Steps<Value> steps = steps_of([&] {
            if constexpr (std::is_invocable_v<Work&>) {
                return work();
            } else {
                return work(static_cast<const Value*>(last.get()));
            }
        });
        Value value = co_await steps;
        co_return std::make_shared<const Value>(std::move(value));
    }

    Finding<void> find_or_start(Scheduler* scheduler, const ResultKey& key, bool reuses_last,
                                const std::function<Steps<Answer>(Answer last)>& start);

    Memo quick_{64, 1024};
    std::map<std::string, Topic> topics_;
};

}  // namespace blockscope
