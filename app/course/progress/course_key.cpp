#include "app/course/progress/course_key.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/progress/profile_files.h"
#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using Names = std::set<std::string>;

constexpr std::string_view built_in_key = "built-in";
constexpr std::string_view course_record_file = ".course";
constexpr Index course_record_version = 1;

/// Says which course a folder of progress belongs to.
struct CourseRecord {
    std::string key;
    /// Where it has been opened from; none yet if its progress came from another computer.
    Names paths;
    /// Of its lessons and exercises, and the lessons' titles.
    Names ids;
    Names titles;

    bool operator==(const CourseRecord&) const = default;
};

bool have_one_in_common(const Names& a, const Names& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

Names ids_in(const Progress& progress) {
    Names ids = progress.lessons_done;
    ids.insert(progress.place.lesson);
    for (const CoursePlace& step : progress.steps_done) ids.insert(step.lesson);
    for (const auto& entry : progress.help) ids.insert(entry.first.exercise);
    for (const Attempt& attempt : progress.attempts) ids.insert(attempt.question.exercise);
    ids.erase("");
    return ids;
}

/// Work that names no lesson and no exercise, such as an explanation alone, could be any course's.
bool may_belong(const Names& worked_on, const Names& course) {
    return worked_on.empty() || course.empty() || have_one_in_common(worked_on, course);
}

void save_course_record(const Path& data_folder, const CourseRecord& record) {
    const auto list = [](const Names& names) {
        std::vector<std::string> quoted;
        for (const std::string& name : names) quoted.push_back(json_string(name));
        return joined(quoted, ", ");
    };
    make_folder(progress_folder(data_folder, record.key));
    write_file_atomically(
        progress_folder(data_folder, record.key) / course_record_file,
        fmt::format("{{\"version\": {}, \"paths\": [{}], \"ids\": [{}], \"titles\": [{}]}}\n", course_record_version,
                    list(record.paths), list(record.ids), list(record.titles)));
}

CourseRecord read_course_record(const Path& folder, const std::string& key) {
    const JsonValue root = read_json_file(folder / course_record_file);
    const auto names = [&](std::string_view member) {
        Names all;
        for (const JsonValue& item : root.at(member).items()) all.insert(item.text());
        return all;
    };
    return {key, names("paths"), names("ids"), names("titles")};
}

/// The courses of one name, whose keys are that name and then the name with -2, -3 and so on.
struct Namesakes {
    std::vector<CourseRecord> records;
    std::string free_key;
    /// The folder without a record in which version 1 kept the progress of them all; empty if there is none.
    Path shared;
};

Namesakes namesakes_of(const Path& data_folder, const std::string& name) {
    Namesakes found;
    for (Index number = 1; found.free_key.empty(); ++number) {
        const std::string key = number == 1 ? name : fmt::format("{}-{}", name, number);
        const Path folder = progress_folder(data_folder, key);
        if (is_present(folder / course_record_file)) {
            found.records.push_back(read_course_record(folder, key));
        } else if (number == 1 && is_present(folder)) {
            found.shared = folder;
        } else {
            found.free_key = key;
        }
    }
    return found;
}

/// It is copied and not moved, since part of it may belong to another course of this name.
void copy_shared_progress(const Path& data_folder, const Namesakes& namesakes, const Names& ids) {
    const Path folder = progress_folder(data_folder, namesakes.free_key);
    make_folder(folder);
    for (const Path& file : list_folder(namesakes.shared)) {
        if (file.extension() != ".json" || file.stem().has_extension()) continue;
        try {
            if (!may_belong(ids_in(read_progress_file(file)), ids)) continue;
        } catch (const InputError&) {
            // Its owner is told what is wrong with the copy.
        }
        const ByteSource source = open_file(file);
        write_file_atomically(folder / file.filename(), source.read({0, source.size}));
    }
}

bool was_moved(const CourseRecord& old, const CourseRecord& here) {
    if (std::ranges::any_of(old.paths, [](const std::string& path) { return is_present(path); })) return false;
    return old.titles.empty() ? may_belong(old.ids, here.ids) : have_one_in_common(old.titles, here.titles);
}

/// "physics-course" for "physics-course-2"; empty for the built-in course.
std::string name_in_key(const std::string& key) {
    constexpr std::string_view ending = "-course";
    const std::size_t end = key.rfind(ending);
    return end == std::string::npos ? "" : key.substr(0, end + ending.size());
}

/// Of the records that are left, the one with the work's own key, or else the first.
std::optional<std::string> likeliest_key(const Namesakes& all, const Progress& work) {
    if (std::ranges::count(all.records, work.course, &CourseRecord::key) > 0) return work.course;
    return all.records.empty() ? std::nullopt : std::optional(all.records.front().key);
}

std::string key_for_unopened_course(const Path& data_folder, const Namesakes& all, const Progress& work) {
    copy_shared_progress(data_folder, all, ids_in(work));
    save_course_record(data_folder, {all.free_key, {}, ids_in(work), work.lesson_titles});
    return all.free_key;
}

/// Work without titles may be on any course of its name that the file has no other work on. It is also kept as version
/// 1 kept it, where that place is free, so that a course that is opened later finds it.
std::vector<std::string> keys_for_untitled(const Path& data_folder, const Progress& work,
                                           std::span<const Progress> courses) {
    const std::string name = name_in_key(work.course);
    Namesakes all = namesakes_of(data_folder, name);
    const bool may_share = !all.shared.empty() || all.records.empty();
    std::erase_if(all.records, [&](const CourseRecord& record) {
        return !may_belong(ids_in(work), record.ids) || std::ranges::any_of(courses, [&](const Progress& other) {
            return have_one_in_common(other.lesson_titles, record.titles);
        });
    });
    std::vector<std::string> keys;
    if (const std::optional<std::string> key = likeliest_key(all, work)) keys.push_back(*key);
    if (may_share) {
        make_folder(progress_folder(data_folder, name));
        keys.push_back(name);
    }
    if (keys.empty()) keys.push_back(key_for_unopened_course(data_folder, all, work));
    return keys;
}

}  // namespace

std::string course_key(const Path& data_folder, const Path& path, const Course& course) {
    if (path.empty()) return std::string(built_in_key);
    Path folder = resolved(path);
    if (!is_folder(folder)) folder = folder.parent_path();
    CourseRecord here{folder.filename().string() + "-course", {folder.string()}};
    if (data_folder.empty()) return here.key;
    for (const Lesson& lesson : course.lessons) {
        here.ids.insert(lesson.id);
        here.titles.insert(lesson.title);
        for (const Exercise& exercise : lesson.exercises) here.ids.insert(exercise.id);
    }

    const std::string name = here.key;
    const auto known = [&](const Namesakes& all) {
        auto found =
            std::ranges::find_if(all.records, [&](const auto& old) { return old.paths.contains(folder.string()); });
        if (found == all.records.end())
            found = std::ranges::find_if(all.records, [&](const auto& old) { return was_moved(old, here); });
        return found == all.records.end() ? std::nullopt : std::optional(*found);
    };
    try {
        // Found before the lock is taken, so that a read-only folder still gives its progress.
        if (const std::optional<CourseRecord> old = known(namesakes_of(data_folder, name))) here.key = old->key;
        const FileLock lock = lock_progress_folder(data_folder / "progress");
        const Namesakes all = namesakes_of(data_folder, name);
        const std::optional<CourseRecord> old = known(all);
        if (old) {
            here.paths.insert(old->paths.begin(), old->paths.end());
            here.ids.insert(old->ids.begin(), old->ids.end());
            here.titles.insert(old->titles.begin(), old->titles.end());
        } else {
            copy_shared_progress(data_folder, all, here.ids);
        }
        here.key = old ? old->key : all.free_key;
        if (here != old) save_course_record(data_folder, here);
    } catch (const InputError&) {
        // The store meets the same trouble with the disk, and says so.
    }
    return here.key;
}

std::set<std::string> lesson_titles_in(const Path& folder) try {
    return read_course_record(folder, "").titles;
} catch (const InputError&) {
    return {};
}

std::vector<std::pair<std::string, std::size_t>> course_keys_for(const Path& data_folder,
                                                                 std::span<const Progress> courses) {
    const FileLock lock = lock_progress_folder(data_folder / "progress");
    std::vector<std::pair<std::string, std::size_t>> keys;
    for (std::size_t i = 0; i < courses.size(); ++i) {
        if (name_in_key(courses[i].course).empty()) {
            keys.emplace_back(built_in_key, i);
        } else if (courses[i].lesson_titles.empty()) {
            for (const std::string& key : keys_for_untitled(data_folder, courses[i], courses))
                keys.emplace_back(key, i);
        }
    }
    for (std::size_t i = 0; i < courses.size(); ++i) {
        const Progress& work = courses[i];
        if (name_in_key(work.course).empty() || work.lesson_titles.empty()) continue;
        Namesakes all = namesakes_of(data_folder, name_in_key(work.course));
        std::erase_if(all.records, [&](const CourseRecord& record) {
            const bool taken = std::ranges::any_of(keys, [&](const auto& entry) { return entry.first == record.key; });
            return taken || !have_one_in_common(record.titles, work.lesson_titles);
        });
        const std::optional<std::string> known = likeliest_key(all, work);
        keys.emplace_back(known ? *known : key_for_unopened_course(data_folder, all, work), i);
    }
    return keys;
}

}  // namespace blockscope
