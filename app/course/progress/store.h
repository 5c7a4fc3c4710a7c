#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/course/progress/progress.h"

namespace blockscope {

/// One profile's progress in one course, saved after each change. Trouble with the disk never throws: it gives a
/// warning, the work goes on in memory, and each later change tries again to save all of it.
class ProgressStore {
public:
    /// `data_folder` is usually user_data_folder(); an empty one keeps progress in memory only. Nothing is made in it
    /// until the first change. Names that differ only in case or spacing are one profile; "" is the default one.
    ProgressStore(const std::filesystem::path& data_folder, std::string_view course, std::string_view profile = "");

    const Progress& progress() const { return progress_; }
    const std::filesystem::path& file() const { return file_; }

    void go_to(const CoursePlace& place);
    void finish_step(const CoursePlace& place);
    void finish_lesson(const std::string& lesson);
    /// The first `count` hints have now been seen.
    void see_hints(const QuestionKey& question, Index count);
    void see_solution(const QuestionKey& question);
    /// Stamps it with the time and the help seen so far.
    void record_attempt(const QuestionKey& question, std::string_view typed, bool correct);
    /// Replaces any earlier one.
    void explain(const QuestionKey& question, std::string_view text, std::string_view scene);

    /// Takes in what other windows have saved, and saves anything that is still unsaved.
    void refresh();
    /// Starts afresh, and returns where the old file is kept; empty if there was none. Throws an InputError, and
    /// changes nothing, if the old file cannot be kept.
    std::filesystem::path reset();

    /// The named profile of this course that was saved to last; empty if there is none.
    std::string latest_named_profile() const;

    /// Why progress is not being saved at present; empty while it is.
    const std::string& warning() const { return warning_; }
    /// What to tell the user once, such as where a damaged file was put.
    std::vector<std::string> take_notices();

private:
    bool has_file() const;
    Progress blank() const;
    void change(const Progress& news);
    /// Makes `progress_` the file's contents and what is unsaved, and says whether the file lacks any of that.
    bool take_in_file();
    /// The same, but a damaged file is moved away. Needs the lock.
    bool take_in_or_set_aside();

    std::filesystem::path file_;
    Progress progress_;
    /// The part of `progress_` that is not on the disk yet.
    Progress unsaved_;
    std::string warning_;
    std::vector<std::string> notices_;
};

/// The named profiles that have progress in this course, as their owners typed them, in order.
std::vector<std::string> list_profiles(const std::filesystem::path& data_folder, std::string_view course);

}  // namespace blockscope
