#pragma once

#include "app/course/study/study.h"
#include "app/ui/widgets/file_dialog.h"

namespace blockscope {

/// "Leave this computer": asks where to export the open profile, removes it, and says where the work went.
/// Where files are not kept it says that, and offers the export alone.
class LeaveDialog {
public:
    static constexpr const char* label = "Leave this computer…";
    static constexpr const char* tip =
        "Saves all your work in one file to take with you, and removes it from this computer.";

    void ask() { asked_ = true; }
    /// Call it every frame.
    void update(Ui& ui, Study& study);

private:
    /// An export that may not have reached the user. Their work is removed only once they say that it has.
    struct Unconfirmed {
        Path file;
        std::string profile;
    };

    Errand exporting(const Path& path, bool to_leave);
    Errand leaving(const Path& path);
    void warn_of_unkept_work(Ui& ui);
    void ask_to_confirm(Ui& ui, const Path& path);

    bool asked_ = false;
    FileDialog dialog_;
    /// What the dialog is to export, as of this frame.
    Study* study_ = nullptr;
    std::string said_;
    std::optional<Unconfirmed> unconfirmed_;
    Errands errands_;
};

}  // namespace blockscope
