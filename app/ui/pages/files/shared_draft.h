#pragma once

#include "app/platform/environment.h"
#include "app/session/user_state/kept_draft.h"
#include "app/ui/pages/files/files.h"

namespace blockscope {

/// A KeptDraft in the window: saved a moment after each change and on closing, and kept up with other windows.
template <class Draft>
class SharedDraft {
public:
    /// `what` begins a message: "Your demonstration".
    SharedDraft(std::string file, std::string what)
        : kept_(UserState(user_data_folder()), std::move(file)), what_(std::move(what)) {
        sync();
    }
    SharedDraft(const SharedDraft&) = delete;
    SharedDraft& operator=(const SharedDraft&) = delete;
    ~SharedDraft() {
        if (kept_.unsaved()) sync();
    }

    Draft& operator*() { return kept_.draft; }
    Draft* operator->() { return &kept_.draft; }

    /// Call it every frame, before its boxes are drawn.
    void update(Ui& ui) {
        const bool to_save = kept_.unsaved() && kept_.draft != refused_;
        if (may_replace_texts(ui) && (autosave_.due(ui, to_save) || (!kept_.unsaved() && kept_.stale()))) save(ui);
        if (!trouble_.empty()) ui.notices.push_back({trouble_, {{"OK", "", [this](Ui&) { trouble_.clear(); }}}, true});
    }

    /// For a change that must not wait.
    void save(Ui& ui) { ui.texts_replaced = sync() || ui.texts_replaced; }

private:
    bool sync() {
        try {
            return kept_.sync();
        } catch (const InputError& error) {
            trouble_ =
                what_ +
                (kept_.unsaved() ? " will not be kept for next time, so save it. " : " could not be opened again. ") +
                error.what();
            refused_ = kept_.draft;
            return false;
        }
    }

    KeptDraft<Draft> kept_;
    std::string what_;
    Autosave autosave_;
    /// What the disk would not take. It is tried again after the next change.
    std::optional<Draft> refused_;
    std::string trouble_;
};

}  // namespace blockscope
