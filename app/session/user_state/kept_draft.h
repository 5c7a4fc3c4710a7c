#pragma once

#include "app/session/user_state/desk.h"

namespace blockscope {

/// Unfinished work that is kept on the desk, and that every open window shares. A `Draft` has `text()`, and the static
/// `read(path)` and `merged(base, mine, theirs)`.
template <class Draft>
class KeptDraft {
public:
    KeptDraft(Desk desk, std::string file) : desk_(std::move(desk)), file_(std::move(file)) {}

    Draft draft;

    bool unsaved() const { return draft != saved_; }
    /// Whether the file has changed since sync() last saw it.
    bool stale() const { return desk_.stamp(file_) != stamp_; }

    /// Merges the draft with the file, and says whether that changed the draft. Throws an InputError if the disk fails;
    /// the draft is then as it was.
    bool sync() {
        stamp_ = desk_.stamp(file_);
        const std::optional<FileLock> lock = unsaved() ? desk_.lock() : std::nullopt;
        std::optional<Draft> theirs;
        desk_.read(file_, [&](const std::filesystem::path& path) { theirs = Draft::read(path); });
        Draft merged = theirs ? Draft::merged(saved_, draft, *theirs) : draft;
        if (unsaved() && merged != theirs) {
            desk_.keep(file_, merged.text());
            stamp_ = desk_.stamp(file_);
        }
        const bool changed = merged != draft;
        saved_ = draft = std::move(merged);
        return changed;
    }

private:
    Desk desk_;
    std::string file_;
    Draft saved_;
    FileStamp stamp_;
};

}  // namespace blockscope
