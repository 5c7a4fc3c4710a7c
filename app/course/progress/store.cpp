#include "app/course/progress/store.h"

#include <chrono>
#include <utility>

#include "app/course/answers/typed_text.h"
#include "app/session/user_state/merge.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// As the file will give it back.
std::string storable_text(std::string_view text) {
    return valid_utf8(text, longest_answer_bytes);
}

std::int64_t seconds_since_1970() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

ProgressStore::ProgressStore(const Path& data_folder, std::string_view course, std::string_view profile,
                             Scheduler* scheduler)
    : progress_{storable_text(course), folded_text(profile).empty() ? "" : storable_text(trimmed(profile))},
      saved_(std::make_shared<SavedProfile>(data_folder, progress_)),
      scheduler_(scheduler) {
    refresh();
}

ProgressStore::~ProgressStore() {
    try {
        if (!warning_.empty()) refresh();
    } catch (const std::exception&) {
        // The warning has already said that this work may be lost.
    }
}

void ProgressStore::go_to(const CoursePlace& place) {
    change([place](Progress& progress) { progress.place = place; });
}

void ProgressStore::finish_step(const CoursePlace& place) {
    change([place](Progress& progress) { progress.steps_done.insert(place); });
}

void ProgressStore::finish_lesson(const std::string& lesson) {
    change([lesson](Progress& progress) { progress.lessons_done.insert(lesson); });
}

void ProgressStore::see_hints(const QuestionKey& question, Index count) {
    if (count > 0) change([=](Progress& progress) { progress.add_help(question, {.hints = count}); });
}

void ProgressStore::see_solution(const QuestionKey& question) {
    change([question](Progress& progress) { progress.add_help(question, {.solution = true}); });
}

void ProgressStore::record_attempt(Attempt attempt) {
    const bool is_file = attempt.typed.starts_with(tensor_answer_prefix);
    attempt.typed = valid_utf8(attempt.typed, is_file ? 2 * tensor_answer_file_bytes : longest_answer_bytes);
    attempt.time = seconds_since_1970();
    change([attempt](Progress& progress) {
        progress.attempts.push_back(attempt);
        progress.attempts.back().help = progress.help_for(attempt.question);
    });
}

void ProgressStore::explain(const QuestionKey& question, const OpenAnswer& before, OpenAnswer after) {
    after.text = valid_utf8(after.text);
    after.time = seconds_since_1970();
    change([question, before, after](Progress& progress) {
        OpenAnswer& kept = progress.explanations[question];
        kept = {merged_text(before.text, after.text, kept.text, "\n\n"),
                merged_value(before.scene, after.scene, kept.scene), after.time, after.question};
    });
}

void ProgressStore::seed_by(const std::string& assignment, const std::string& learner_id) {
    change([assignment, id = storable_text(learner_id)](Progress& progress) { progress.seeded_by[assignment] = id; });
}

void ProgressStore::take_in(const Progress& other) {
    change([other](Progress& progress) { progress.merge(other); });
}

void ProgressStore::change(const Update& update) {
    update(progress_);
    visit_file(update, true);
}

void ProgressStore::refresh() {
    visit_file({}, true);
}

void ProgressStore::follow_file() {
    if (!busy()) visit_file({}, false);
}

void ProgressStore::visit_file(const Update& update, bool always) {
    const auto visit = [saved = saved_, update, always, latest = latest_visit_,
                        number = ++*latest_visit_]() -> std::optional<News> {
        if (update) saved->change(update);
        // A later visit saves this change too, so that a locked file is not waited for once for each.
        if (update && number < *latest) return News{saved->progress(), saved->warning()};
        if (!always && !saved->has_news()) return std::nullopt;
        saved->refresh();
        return News{saved->progress(), saved->warning(), saved->take_notices(), saved->has_left()};
    };
    if (scheduler_ == nullptr) return take(visit());
    visits_.push_back({update, scheduler_->queue(visit)});
}

void ProgressStore::take(std::optional<News> news) {
    if (!news) return;
    progress_ = std::move(news->progress);
    for (const Visit& visit : visits_) {
        if (visit.update) visit.update(progress_);
    }
    warning_ = std::move(news->warning);
    notices_.insert(notices_.end(), news->notices.begin(), news->notices.end());
    has_left_ = has_left_ || news->has_left;
    loaded_ = true;
}

void ProgressStore::poll() {
    while (busy() && visits_.front().news.ready()) {
        std::optional<News> news = visits_.front().news.take();
        visits_.pop_front();
        take(std::move(news));
    }
}

std::vector<std::string> ProgressStore::take_notices() {
    return std::exchange(notices_, {});
}

}  // namespace blockscope
