#include "app/session/results/result_cache.h"

#include "engine/base/error.h"

namespace blockscope {
namespace {

Steps<Finding<void>> finding_of(Steps<std::shared_ptr<const void>> steps) {
    Finding<void> found;
    try {
        found.value = co_await steps;
        found.current = true;
    } catch (const InputError& error) {
        found.problem = error.what();
    } catch (const std::bad_alloc&) {
        found.problem = "There is not enough memory to work this out.";
    }
    co_return found;
}

}  // namespace

Finding<void> ResultCache::find_or_start(Scheduler* scheduler, const ResultKey& key, bool reuses_last,
                                         const std::function<Steps<Answer>(Answer last)>& start) {
    Topic& topic = topics_.try_emplace(key.topic, key.room).first->second;
    const auto keep = [&](const std::string& question, const Finding<void>& found) {
        topic.results.keep(question, found);
        if (key.room > 0) topic.last = found.value;
        return found;
    };
    if (topic.working.ready()) {
        Finding<void> found = keep(topic.in_hand, topic.working.take());
        if (topic.in_hand == key.question) return found;
    }
    if (const Finding<void>* known = topic.results.find(key.question)) {
        topic.last = known->value;
        return *known;
    }
    if (scheduler == nullptr) return keep(key.question, finding_of(start(topic.last)).finish());

    if (!topic.working) {
        topic.in_hand = key.question;
        topic.working =
            scheduler->start([steps = finding_of(start(topic.last))]() mutable { return std::move(steps); });
    }
    // An earlier question is left to finish only if this one can reuse its result.
    if (topic.in_hand == key.question || reuses_last) topic.working.ask_again();
    return {topic.last};
}

}  // namespace blockscope
