#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "app/course/progress/progress.h"
#include "app/platform/folders.h"

namespace blockscope {

/// The file of one profile in one course, which other windows may change too. Its members wait for the disk, so the
/// window reaches it through a ProgressStore.
class SavedProfile {
public:
    using Update = std::function<void(Progress&)>;

    /// `blank` names the course and the profile. Nothing is read yet.
    SavedProfile(const Path& data_folder, Progress blank);

    const Progress& progress() const { return progress_; }
    const Path& file() const { return file_; }

    /// In memory, until refresh() has saved it. A profile that has left this computer is not brought back.
    void change(Update update);
    /// Takes in what other windows have saved, and saves anything that is still unsaved. Trouble gives a warning().
    void refresh();
    /// Whether the file or its progress may have changed since the last take_notices().
    bool has_news() const;
    bool has_left() const { return has_left_; }
    const std::string& warning() const { return warning_; }
    std::vector<std::string> take_notices();

    /// Clears all but the work on assignments, and returns where the old file is kept; empty if nothing was cleared.
    /// Throws an InputError, and changes nothing, if the old file cannot be kept.
    Path reset_lessons();

    /// The named profiles that have progress in this course, as their owners typed them, in order.
    std::vector<std::string> profiles() const;
    bool has_profile(std::string_view profile) const;
    /// The named profile of this course that was saved to last; empty if there is none.
    std::string latest_named_profile() const;
    /// All that is kept under that name in this course, as it is now.
    Progress work_of(std::string_view profile);

private:
    bool has_file() const;
    Progress blank() const;
    Progress only_assignments() const;
    /// Makes `progress_` the file's contents and what is unsaved, and says whether the file lacks any of that.
    bool take_in_file();
    /// The same, but a damaged file is moved away. Needs the lock.
    bool take_in_or_set_aside();

    Path data_folder_;
    Path file_;
    Progress progress_;
    /// The changes that are not on the disk yet. They are made again to whatever the file holds by then.
    std::vector<Update> unsaved_;
    FileStamp stamp_;
    bool has_news_ = false;
    bool has_left_ = false;
    std::string warning_;
    std::vector<std::string> notices_;
};

}  // namespace blockscope
