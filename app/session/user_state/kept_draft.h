#pragma once

#include "app/platform/path.h"
#include "app/session/user_state/user_state.h"

namespace blockscope {

/// Unfinished work that is kept in the user state, and that every open window shares. A `Draft` has `text()`, and the
/// static `read(path)` and `merged(base, mine, theirs)`.
template <class Draft>
class KeptDraft {
public:
    KeptDraft(UserState user_state, std::string file) : user_state_(std::move(user_state)), file_(std::move(file)) {}

    Draft draft;

    bool unsaved() const { return draft != saved_; }
    /// Whether the file has changed since sync() last saw it.
    bool stale() const { return user_state_.stamp(file_) != stamp_; }

    /// Merges the draft with the file, and says whether that changed the draft. Throws an InputError if the disk fails;
    /// the draft is then as it was.
    bool sync() {
        stamp_ = user_state_.stamp(file_);
        const std::optional<FileLock> lock = unsaved() ? user_state_.lock() : std::nullopt;
        std::optional<Draft> theirs;
        user_state_.read(file_, [&](const Path& path) { theirs = Draft::read(path); });
        Draft merged = theirs ? Draft::merged(saved_, draft, *theirs) : draft;
        if (unsaved() && merged != theirs) {
            user_state_.keep(file_, merged.text());
            stamp_ = user_state_.stamp(file_);
        }
        const bool changed = merged != draft;
        saved_ = draft = std::move(merged);
        return changed;
    }

private:
    UserState user_state_;
    std::string file_;
    Draft saved_;
    FileStamp stamp_;
};

}  // namespace blockscope
