#include "app/course/progress/store.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "app/course/answers/typed_text.h"
#include "app/course/progress/profile_files.h"
#include "app/course/progress/progress_file.h"
#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/session/user_state/merge.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Valid UTF-8, as the file will give it back.
std::string storable_text(std::string_view text, std::size_t max_bytes = longest_answer_bytes) {
    std::string valid;
    for (std::size_t at = 0; at < text.size() && at < max_bytes;) valid += to_utf8(next_character(text, at));
    return valid;
}

std::int64_t seconds_since_1970() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Path unused_name_beside(const Path& file, std::string_view reason) {
    for (Index number = 1;; ++number) {
        Path name = file.with_extension(fmt::format("{}-{}.json", reason, number));
        if (!is_present(name)) return name;
    }
}

}  // namespace

ProgressStore::ProgressStore(const Path& data_folder, std::string_view course, std::string_view profile)
    : file_(data_folder.empty() ? Path() : profile_file(progress_folder(data_folder, course), profile)),
      progress_{storable_text(course), folded_text(profile).empty() ? "" : storable_text(trimmed(profile))} {
    refresh();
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
    attempt.typed = storable_text(attempt.typed);
    attempt.time = seconds_since_1970();
    change([attempt](Progress& progress) {
        progress.attempts.push_back(attempt);
        progress.attempts.back().help = progress.help_for(attempt.question);
    });
}

void ProgressStore::explain(const QuestionKey& question, const OpenAnswer& before, OpenAnswer after) {
    after.text = storable_text(after.text, after.text.size());
    after.time = seconds_since_1970();
    change([question, before, after](Progress& progress) {
        OpenAnswer& kept = progress.explanations[question];
        kept = {merged_text(before.text, after.text, kept.text, "\n\n"),
                merged_value(before.scene, after.scene, kept.scene), after.time, after.question};
    });
}

void ProgressStore::take_in(const Progress& other) {
    change([other](Progress& progress) { progress.merge(other); });
}

void ProgressStore::change(Update update) {
    update(progress_);
    unsaved_.push_back(std::move(update));
    refresh();
}

bool ProgressStore::has_file() const {
    return !is_surely_missing(file_);
}

Progress ProgressStore::blank() const {
    return {progress_.course, progress_.profile};
}

bool ProgressStore::take_in_file() {
    const FileStamp stamp = stamp_of(file_);
    const bool removed = !has_file() && stamp_ != FileStamp{} && is_present(departure_mark(file_));
    stamp_ = stamp;
    has_left_ = has_left_ || removed;
    if (!has_file() && !removed) return progress_ != blank();
    const Progress saved = removed ? blank() : read_progress_file(file_);
    Progress merged = saved;
    for (const Update& update : unsaved_) update(merged);
    // The name keeps its first spelling, but a file copied from elsewhere takes the names of its new place.
    merged.course = progress_.course;
    if (folded_text(merged.profile) != folded_text(progress_.profile)) merged.profile = progress_.profile;
    progress_ = std::move(merged);
    return progress_ != saved;
}

bool ProgressStore::take_in_or_set_aside() {
    try {
        return take_in_file();
    } catch (const DamagedProgress& damage) {
        const Path aside = unused_name_beside(file_, "damaged");
        const std::error_code error = rename_file(file_, aside);
        if (error) throw InputError(fmt::format("{} It cannot be moved aside: {}.", damage.what(), error.message()));
        notices_.push_back(
            fmt::format("Your progress file was damaged, and is kept as {}. {}", aside.string(), damage.what()));
        return progress_ != blank();
    }
}

void ProgressStore::refresh() {
    try {
        if (file_.empty()) throw InputError("There is no data folder.");
        // Files are replaced whole, so looking needs no lock, and works in a read-only folder.
        bool needs_lock = true;
        try {
            needs_lock = !unsaved_.empty() || take_in_file();
        } catch (const DamagedProgress&) {
            needs_lock = true;
        }
        if (needs_lock) {
            const FileLock lock = lock_progress_folder(file_.parent_path());
            if (take_in_or_set_aside()) {
                const std::string text = progress_text(progress_);
                if (std::ssize(text) > progress_file_bytes) {
                    throw InputError(fmt::format("{} has reached the limit of {} MiB. Use another profile.",
                                                 file_.string(), progress_file_bytes >> 20));
                }
                write_file_atomically(file_, text);
                stamp_ = stamp_of(file_);
                remove_file(departure_mark(file_));
            }
        }
        unsaved_.clear();
        warning_.clear();
    } catch (const InputError& error) {
        warning_ =
            fmt::format("Progress is not being saved, and lasts only until you close the window. {}", error.what());
    }
}

void ProgressStore::follow_file() {
    if (!file_.empty() && stamp_of(file_) != stamp_) refresh();
}

Progress ProgressStore::only_assignments() const {
    Progress kept = blank();
    kept.help = progress_.help;
    kept.attempts = progress_.attempts;
    kept.explanations = progress_.explanations;
    std::erase_if(kept.help, [](const auto& entry) { return entry.first.assignment.empty(); });
    std::erase_if(kept.attempts, [](const Attempt& attempt) { return attempt.question.assignment.empty(); });
    return kept;
}

Path ProgressStore::reset_lessons() {
    Path kept;
    if (!file_.empty()) {
        const FileLock lock = lock_progress_folder(file_.parent_path());
        const bool lacking = take_in_or_set_aside();
        if (progress_ != only_assignments() || lacking) {
            StagedFile fresh(file_, progress_text(only_assignments()));
            kept = unused_name_beside(file_, "reset");
            write_file_atomically(kept, progress_text(progress_));
            fresh.commit();
        }
        warning_.clear();
    }
    progress_ = only_assignments();
    unsaved_.clear();
    return kept;
}

std::vector<std::string> ProgressStore::profiles() const {
    return file_.empty() ? std::vector<std::string>{} : profiles_in(file_.parent_path());
}

bool ProgressStore::has_profile(std::string_view profile) const {
    return !file_.empty() && is_present(profile_file(file_.parent_path(), profile));
}

std::string ProgressStore::latest_named_profile() const {
    return file_.empty() ? "" : latest_profile_in(file_.parent_path());
}

std::vector<std::string> ProgressStore::take_notices() {
    return std::exchange(notices_, {});
}

}  // namespace blockscope
