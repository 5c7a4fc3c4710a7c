#include "app/course/progress/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "app/course/answers/typed_text.h"
#include "app/course/progress/progress_file.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/io/files.h"
#include "engine/io/platform.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

/// The file could be read, and what it holds is not progress.
class DamagedProgress : public InputError {
public:
    using InputError::InputError;
};

/// A few safe letters by which to know the file, and a hash that tells all names apart.
std::string safe_stem(std::string_view name) {
    std::string letters;
    for (const char letter : lower_case(name)) {
        const bool safe = (letter >= 'a' && letter <= 'z') || is_ascii_digit(letter);
        if (letters.size() < 32 && (safe || (!letters.empty() && !letters.ends_with('-'))))
            letters += safe ? letter : '-';
    }
    if (!letters.empty() && !letters.ends_with('-')) letters += '-';
    return fmt::format("{}{:016x}", letters, Random(0, name).bits());
}

fs::path progress_path(const fs::path& data_folder, std::string_view course, std::string_view profile) {
    const std::string name = folded_text(profile);
    return data_folder / "progress" / safe_stem(course) / ((name.empty() ? "default" : safe_stem(name)) + ".json");
}

/// Valid UTF-8, as the file will give it back.
std::string storable_text(std::string_view text, std::size_t most_bytes = longest_answer_bytes) {
    std::string valid;
    for (std::size_t at = 0; at < text.size() && at < most_bytes;) valid += to_utf8(next_character(text, at));
    return valid;
}

std::int64_t seconds_since_1970() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// One lock serves the folder, so while it is held any staged file there was left by a killed writer.
FileLock lock_progress_folder(const fs::path& folder) {
    make_folder(folder);
    FileLock lock(folder / ".lock", std::chrono::seconds(2));
    remove_staged_files(folder);
    return lock;
}

fs::path unused_name_beside(const fs::path& file, std::string_view reason) {
    for (Index number = 1;; ++number) {
        fs::path name = fs::path(file).replace_extension(fmt::format("{}-{}.json", reason, number));
        if (std::error_code unknown; !fs::exists(fs::symlink_status(name, unknown))) return name;
    }
}

Progress read_progress_file(const fs::path& path) {
    const ByteSource file = open_file(path);
    const std::string name = path.filename().string();
    if (file.size > limits::text_file_bytes) {
        throw DamagedProgress(fmt::format("{} has {}, over the limit of {} MiB.", name, counted(file.size, "byte"),
                                          limits::text_file_bytes >> 20));
    }
    const std::string bytes = file.read({0, file.size});
    try {
        return parse_progress(decode_text(bytes, name), name);
    } catch (const NewerProgressError&) {
        throw;
    } catch (const InputError& error) {
        throw DamagedProgress(error.what());
    }
}

/// The files beside the default profile's, but for those kept aside, which have a second extension.
std::vector<fs::path> named_profile_files(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& file = entry->path();
        if (file.extension() == ".json" && !file.stem().has_extension() && file.stem() != "default")
            files.push_back(file);
    }
    return files;
}

/// Empty if the file is not where its name would have it, or is unreadable: its owner is told that on opening it.
std::string profile_in(const fs::path& file) {
    try {
        const std::string name = read_progress_file(file).profile;
        return file.stem() == safe_stem(folded_text(name)) ? name : "";
    } catch (const InputError&) {
        return "";
    }
}

}  // namespace

ProgressStore::ProgressStore(const fs::path& data_folder, std::string_view course, std::string_view profile)
    : file_(data_folder.empty() ? fs::path() : progress_path(data_folder, course, profile)),
      progress_{storable_text(course), folded_text(profile).empty() ? "" : storable_text(trimmed(profile))} {
    refresh();
}

void ProgressStore::go_to(const CoursePlace& place) {
    change({.place = place});
}

void ProgressStore::finish_step(const CoursePlace& place) {
    change({.steps_done = {place}});
}

void ProgressStore::finish_lesson(const std::string& lesson) {
    change({.lessons_done = {lesson}});
}

void ProgressStore::see_hints(const QuestionKey& question, Index count) {
    if (count > 0) change({.help = {{question, {.hints = count}}}});
}

void ProgressStore::see_solution(const QuestionKey& question) {
    change({.help = {{question, {.solution = true}}}});
}

void ProgressStore::record_attempt(const QuestionKey& question, std::string_view typed, bool correct) {
    // The help may have been seen in another window.
    refresh();
    change(
        {.attempts = {{question, storable_text(typed), correct, progress_.help_for(question), seconds_since_1970()}}});
}

void ProgressStore::explain(const QuestionKey& question, std::string_view text, std::string_view scene) {
    const OpenAnswer given{storable_text(text, text.size()), storable_text(scene, scene.size()), seconds_since_1970()};
    const auto old = progress_.explanations.find(question);
    if (old != progress_.explanations.end() && old->second.text == given.text && old->second.scene == given.scene)
        return;
    change({.explanations = {{question, given}}});
}

void ProgressStore::change(const Progress& news) {
    progress_.add(news);
    unsaved_.add(news);
    refresh();
}

bool ProgressStore::has_file() const {
    std::error_code unknown;
    return fs::status(file_, unknown).type() != fs::file_type::not_found;
}

Progress ProgressStore::blank() const {
    return {progress_.course, progress_.profile};
}

bool ProgressStore::take_in_file() {
    if (!has_file()) return progress_ != blank();
    const Progress saved = read_progress_file(file_);
    Progress merged = saved;
    merged.add(unsaved_);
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
        const fs::path aside = unused_name_beside(file_, "damaged");
        std::error_code error;
        fs::rename(file_, aside, error);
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
            needs_lock = unsaved_ != Progress{} || take_in_file();
        } catch (const DamagedProgress&) {
            needs_lock = true;
        }
        if (needs_lock) {
            const FileLock lock = lock_progress_folder(file_.parent_path());
            if (take_in_or_set_aside()) {
                const std::string text = progress_text(progress_);
                if (std::ssize(text) > limits::text_file_bytes) {
                    throw InputError(
                        fmt::format("{} has reached the limit of {} MiB. Reset it, or use another profile.",
                                    file_.string(), limits::text_file_bytes >> 20));
                }
                write_file_atomically(file_, text);
            }
        }
        unsaved_ = {};
        warning_.clear();
    } catch (const InputError& error) {
        warning_ =
            fmt::format("Progress is not being saved, and lasts only until you close the window. {}", error.what());
    }
}

fs::path ProgressStore::reset() {
    fs::path kept;
    if (!file_.empty()) {
        const FileLock lock = lock_progress_folder(file_.parent_path());
        take_in_or_set_aside();
        if (progress_ != blank()) {
            // An empty file, unlike a missing one, tells other windows to forget.
            StagedFile fresh(file_, progress_text(blank()));
            kept = unused_name_beside(file_, "reset");
            write_file_atomically(kept, progress_text(progress_));
            fresh.commit();
        }
        warning_.clear();
    }
    progress_ = blank();
    unsaved_ = {};
    return kept;
}

std::string ProgressStore::latest_named_profile() const {
    if (file_.empty()) return "";
    const std::vector<fs::path> files = named_profile_files(file_.parent_path());
    const auto latest = std::ranges::max_element(files, {}, [](const fs::path& file) {
        std::error_code gone;
        return fs::last_write_time(file, gone);
    });
    return latest == files.end() ? "" : profile_in(*latest);
}

std::vector<std::string> ProgressStore::take_notices() {
    return std::exchange(notices_, {});
}

std::vector<std::string> list_profiles(const fs::path& data_folder, std::string_view course) {
    if (data_folder.empty()) return {};
    std::map<std::string, std::string> by_folded_name;
    for (const fs::path& file : named_profile_files(progress_path(data_folder, course, "").parent_path())) {
        if (const std::string name = profile_in(file); !name.empty()) by_folded_name[folded_text(name)] = name;
    }
    std::vector<std::string> names;
    for (const auto& named : by_folded_name) names.push_back(named.second);
    return names;
}

}  // namespace blockscope
