#include "app/course/classroom/marking/class_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/marking/class_zip.h"
#include "app/course/classroom/marking/marks.h"
#include "app/course/classroom/sheet/grading_sheet.h"
#include "app/course/progress/progress_file.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/platform/storage.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_hidden_by_system(const Path& path) {
    const std::string name = lower_case(path.filename().string());
    return (name.starts_with('.') && name != "." && name != "..") || name.starts_with("~$") ||
           name.ends_with(":zone.identifier") || is_among(name, {"__macosx", "thumbs.db", "desktop.ini"});
}

/// Ours, also once a spreadsheet has saved it with other quotes or separators, or an LMS's.
bool is_table_of_marks(const Path& path) try {
    if (lower_case(path.extension().string()) != ".csv") return false;
    const ByteSource file = open_file(path);
    const std::string start = file.read({0, std::min<Index>(file.size, 200)});
    return start.find(status_key(ExerciseStatus::RightFirstTry)) != std::string::npos ||
           !read_grading_sheet(path).students.empty();
} catch (const InputError&) {
    return false;
}

/// Links to folders are not followed, so it ends.
void list_submissions(const Path& root, const Path& inside, std::vector<Submission>& found) {
    const std::size_t before = found.size();
    std::error_code error;
    for (const Path& entry : list_folder(root / inside, &error)) {
        if (is_hidden_by_system(entry)) continue;
        const Path path = inside / entry.filename();
        if (is_folder(entry) && !is_link(entry)) {
            list_submissions(root, path, found);
        } else {
            found.push_back({path.string(), lms_name_in(path)});
        }
    }
    Submission folder{inside.string(), lms_name_in(inside)};
    if (error) {
        folder.problem = fmt::format("The folder {} cannot be read: {}.", (inside.empty() ? root : inside).string(),
                                     error.message());
        if (inside.empty()) throw InputError(folder.problem);
    } else if (folder.lms && found.size() == before) {
        folder.problem = fmt::format("The folder {} is empty.", folder.file);
    }
    if (!folder.problem.empty()) found.push_back(std::move(folder));
}

Progress progress_to_mark(std::vector<Progress> courses, const Course& course, const Assignment* assignment) {
    const auto is_on_another = [&](const Progress& work) {
        return std::ranges::none_of(course.lessons,
                                    [&](const Lesson& lesson) { return work.lesson_titles.contains(lesson.title); });
    };
    if (!std::ranges::all_of(courses, is_on_another)) std::erase_if(courses, is_on_another);
    if (assignment != nullptr) {
        for (std::size_t i = 1; i < courses.size(); ++i) courses.front().merge(courses[i]);
        return std::move(courses.front());
    }
    return std::move(*std::ranges::max_element(courses, {}, [&](const Progress& progress) {
        return std::ranges::count_if(progress.attempts, [&](const Attempt& attempt) {
            return courses.size() > 1 && course.find_exercise(attempt.question.exercise) != nullptr;
        });
    }));
}

std::string why_no_hand_in(const std::string& file, const InputError& error) {
    const bool may_be_one = lower_case(file).find(".json") != std::string::npos;
    return may_be_one || lower_case(file).ends_with(".zip")
               ? fmt::format("{} is not a hand-in that can be read. {}", file, error.what())
               : file + " is not a hand-in.";
}

Steps<> read_zipped_hand_in(ZipArchive& zip, const ZipArchive::Entry& entry, const Course& course,
                            const Assignment* assignment, Submission& into) {
    try {
        refuse_large_text(into.file, entry.size, progress_file_bytes);
        Steps<std::string> unpacking = zip.unpack(entry);
        const std::string text = decode_text(co_await unpacking, into.file);
        into.progress = progress_to_mark(parse_all_progress(text, into.file), course, assignment);
    } catch (const InputError& error) {
        into.problem = why_no_hand_in(into.file, error);
    }
}

Steps<std::vector<Submission>> read_class_folder(const Path& folder, const Course& course, const Assignment* assignment,
                                                 std::span<const Path> own_files) {
    std::vector<Submission> found;
    list_submissions(folder, {}, found);
    std::ranges::sort(found, {}, &Submission::file);
    Index done = 0;
    for (Submission& each : found) {
        co_await Pause(done++, std::ssize(found) * marking_stages);
        if (!each.problem.empty()) continue;
        try {
            const std::string text = read_text_file(folder / each.file, progress_file_bytes);
            each.progress = progress_to_mark(parse_all_progress(text, each.file), course, assignment);
        } catch (const InputError& error) {
            each.problem = is_assignment_path(folder / each.file) ? each.file + " is not a hand-in, but an assignment."
                                                                  : why_no_hand_in(each.file, error);
        }
    }
    std::erase_if(found, [&](const Submission& each) {
        const auto is_this = [&](const Path& own) { return is_same_file(own, folder / each.file); };
        return !each.progress && !each.lms &&
               (is_table_of_marks(folder / each.file) || std::ranges::any_of(own_files, is_this));
    });
    co_return found;
}

}  // namespace

Steps<std::vector<Submission>> read_class_zip(std::string_view bytes, const std::string& name, const Course& course,
                                              const Assignment* assignment) {
    ZipArchive zip(name, bytes, max_class_zip_entries);
    const std::vector<ZippedFile> files = zipped_files(zip, name);
    std::vector<Submission> found;
    Index done = 0;
    for (const ZippedFile& file : files) {
        co_await Pause(done++, std::ssize(files) * marking_stages);
        if (std::ranges::any_of(Path(file.name).parts(), is_hidden_by_system)) continue;
        Submission each{file.name, lms_name_in(file.name)};
        if (file.entry == nullptr) {
            each.problem = fmt::format("The folder {} is empty.", file.name);
            if (each.lms) found.push_back(std::move(each));
            continue;
        }
        co_await read_zipped_hand_in(zip, *file.entry, course, assignment, each);
        found.push_back(std::move(each));
    }
    co_return found;
}

Steps<std::vector<Submission>> read_class_files(const Path& path, const Course& course, const Assignment* assignment,
                                                std::span<const Path> own_files) {
    if (!is_ordinary_file(path)) co_return co_await read_class_folder(path, course, assignment, own_files);
    const ByteSource file = open_file(path);
    refuse_large_text(file.name, file.size, max_class_zip_bytes);
    if (file.read({0, std::min<Index>(file.size, 2)}) != "PK")
        throw InputError(fmt::format("{} is neither a folder nor a zip archive.", file.name));
    constexpr Index piece_bytes = Index{4} << 20;
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(file.size));
    while (std::ssize(bytes) < file.size) {
        Steps<std::string> reading =
            file.read_in_steps({std::ssize(bytes), std::min<Index>(piece_bytes, file.size - std::ssize(bytes))});
        bytes += co_await reading;
    }
    co_return co_await read_class_zip(bytes, file.name, course, assignment);
}

}  // namespace blockscope
