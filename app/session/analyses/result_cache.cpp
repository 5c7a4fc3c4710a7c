#include "app/session/analyses/result_cache.h"

#include <algorithm>
#include <utility>

namespace blockscope {

std::shared_ptr<ResultCache> ResultCache::of(const Run& run) {
    return *run.remember("result cache", [] { return std::make_shared<ResultCache>(); });
}

void ResultCache::keep(Entry entry) {
    constexpr std::ptrdiff_t max_per_topic = 4;
    entries_.push_front(std::move(entry));
    const auto on_topic = [&](const Entry& other) { return other.topic == entries_.front().topic; };
    if (std::ranges::count_if(entries_, on_topic) > max_per_topic)
        entries_.erase(std::find_if(entries_.rbegin(), entries_.rend(), on_topic).base() - 1);
}

Finding<void> ResultCache::ask(const std::string& topic, const std::string& question, bool in_background, Work work) {
    if (job_ && job_->done()) {
        std::optional<Job<Answer>> finished = std::exchange(job_, std::nullopt);
        under_way_.answer = finished.value().take();
        keep(std::move(under_way_));
    }
    const auto known = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.topic == topic && entry.question == question; });
    if (known != entries_.end()) {
        std::rotate(entries_.begin(), known, known + 1);
        return {entries_.front().answer, true};
    }

    const auto latest = std::ranges::find(entries_, topic, &Entry::topic);
    const Answer last = latest == entries_.end() ? nullptr : latest->answer;
    if (!in_background) {
        keep({topic, question, work(last, {})});
        return {entries_.front().answer, true};
    }
    if (!job_) {
        under_way_ = {topic, question, nullptr};
        job_.emplace([work = std::move(work), last](const std::stop_token& stop) { return work(last, stop); });
    }
    return {last, false};
}

}  // namespace blockscope
