#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "app/platform/job.h"
#include "app/session/runs/run.h"

namespace blockscope {

/// An answer about a run. While it is being worked out, the last answer on the same topic stands in, if there is one.
template <class Value>
struct Finding {
    std::shared_ptr<const Value> value;
    bool current = false;
};

/// Answers questions about one run that are too slow for a frame, one at a time on a thread. There is no queue: figures
/// ask again in every frame, so a question that has gone stale is never started.
class ResultCache {
public:
    using Answer = std::shared_ptr<const void>;
    /// It is given the last answer on its topic, or null, to take from it what still holds.
    using Work = std::function<Answer(const Answer& last, const std::stop_token& stop)>;

    /// The run's own, which ends before the run does. Only for the thread that draws.
    static std::shared_ptr<ResultCache> of(const Run& run);

    /// Unless it is `in_background`, the work is done before this returns.
    Finding<void> ask(const std::string& topic, const std::string& question, bool in_background, Work work);

private:
    struct Entry {
        std::string topic;
        std::string question;
        Answer answer;
    };

    void keep(Entry entry);

    /// The most recently used comes first.
    std::deque<Entry> entries_;
    Entry under_way_;
    std::optional<Job<Answer>> job_;
};

/// ResultCache::ask for `compute(const Value* last, stop_token)`, which may refer to the run but not to a scene or
/// focus.
template <class Value, class Compute>
Finding<Value> analyse(const Run& run, const std::string& topic, const std::string& question, bool in_background,
                       Compute compute) {
    const Finding<void> found = ResultCache::of(run)->ask(
        topic, question, in_background, [compute](const ResultCache::Answer& last, const std::stop_token& stop) {
            return std::make_shared<const Value>(compute(static_cast<const Value*>(last.get()), stop));
        });
    return {std::static_pointer_cast<const Value>(found.value), found.current};
}

}  // namespace blockscope
