#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/course/progress/progress.h"
#include "app/platform/environment.h"
#include "app/platform/folders.h"

namespace blockscope {

/// One profile's progress in one course, saved after each change. Trouble with the disk never throws: it gives a
/// warning, the work goes on in memory, and each later change tries again to save all of it.
class ProgressStore {
public:
    /// `course` is from course_key(). `data_folder` is usually user_data_folder(); an empty one keeps progress in
    /// memory only. Nothing is made in it until the first change. Names that differ only in case or spacing are one
    /// profile; "" is the default one.
    ProgressStore(const Path& data_folder, std::string_view course, std::string_view profile = "");

    const Progress& progress() const { return progress_; }
    const Path& file() const { return file_; }

    void go_to(const CoursePlace& place);
    void finish_step(const CoursePlace& place);
    void finish_lesson(const std::string& lesson);
    /// The first `count` hints have now been seen.
    void see_hints(const QuestionKey& question, Index count);
    void see_solution(const QuestionKey& question);
    /// Stamps it with the time and the help seen so far.
    void record_attempt(Attempt attempt);
    /// Makes the change from `before` to `after`, and keeps what another window has written meanwhile.
    void explain(const QuestionKey& question, const OpenAnswer& before, OpenAnswer after);
    /// Merges the same person's work from another computer.
    void take_in(const Progress& other);

    /// Takes in what other windows have saved, and saves anything that is still unsaved.
    void refresh();
    /// The same if the file has changed, at little cost if it has not.
    void follow_file();
    /// Whether the profile was removed from this computer while it was open here.
    bool has_left() const { return has_left_; }
    /// Clears all but the work on assignments, and returns where the old file is kept; empty if nothing was cleared.
    /// Throws an InputError, and changes nothing, if the old file cannot be kept.
    Path reset_lessons();

    /// The named profiles that have progress in this course, as their owners typed them, in order.
    std::vector<std::string> profiles() const;
    bool has_profile(std::string_view profile) const;
    /// The named profile of this course that was saved to last; empty if there is none.
    std::string latest_named_profile() const;

    /// Why progress is not being saved at present; empty while it is.
    const std::string& warning() const { return warning_; }
    /// What to tell the user once, such as where a damaged file was put.
    std::vector<std::string> take_notices();

private:
    using Update = std::function<void(Progress&)>;

    bool has_file() const;
    Progress blank() const;
    Progress only_assignments() const;
    void change(Update update);
    /// Makes `progress_` the file's contents and what is unsaved, and says whether the file lacks any of that.
    bool take_in_file();
    /// The same, but a damaged file is moved away. Needs the lock.
    bool take_in_or_set_aside();

    Path file_;
    Progress progress_;
    /// The changes that are not on the disk yet. They are made again to whatever the file holds by then.
    std::vector<Update> unsaved_;
    FileStamp stamp_;
    bool has_left_ = false;
    std::string warning_;
    std::vector<std::string> notices_;
};

}  // namespace blockscope
