#pragma once

#include "app/platform/environment.h"
#include "app/session/user_state/kept_draft.h"
#include "app/ui/widgets/autosave.h"

namespace blockscope {

/// A KeptDraft in the window: saved a moment after each change and on closing, and kept up with other windows.
template <class Draft>
class SharedDraft {
public:
    /// `what` begins a message: "Your demonstration". The draft is read now, before the window opens.
    SharedDraft(std::string file, std::string what)
        : kept_(std::make_shared<KeptDraft<Draft>>(UserState(user_data_folder()), std::move(file))),
          what_(std::move(what)) {
        take(sync(*kept_, sent_, draft_));
    }
    SharedDraft(const SharedDraft&) = delete;
    SharedDraft& operator=(const SharedDraft&) = delete;
    ~SharedDraft() {
        if (scheduler_ != nullptr && (draft_ != sent_ || refused_)) send();
    }

    Draft& operator*() { return draft_; }
    Draft* operator->() { return &draft_; }

    /// Call it every frame, before its boxes are drawn.
    void update(Ui& ui) {
        scheduler_ = &ui.session.scheduler();
        if (syncing_.ready() && may_replace_texts(ui)) ui.texts_replaced = take(syncing_.take()) || ui.texts_replaced;
        if (!syncing_ && (autosave_.due(ui, draft_ != sent_) || (ui.looks_at_disk && draft_ == sent_ && !refused_)))
            send();
        if (!trouble_.empty()) ui.notices.push_back({trouble_, {{"OK", "", [this](Ui&) { trouble_.clear(); }}}, true});
    }

    /// For a change that must not wait.
    void save() { send(); }

private:
    struct Synced {
        Draft draft;
        bool unsaved = false;
        std::string trouble;
    };

    /// Makes the window's change from `before` to `after`.
    static Synced sync(KeptDraft<Draft>& kept, const Draft& before, const Draft& after) {
        if (after != before) kept.draft = kept.draft == before ? after : Draft::merged(before, after, kept.draft);
        try {
            if (kept.unsaved() || kept.stale()) kept.sync();
        } catch (const InputError& error) {
            return {kept.draft, kept.unsaved(), error.what()};
        }
        return {kept.draft};
    }

    void send() {
        syncing_ = scheduler_->queue([kept = kept_, before = std::exchange(sent_, draft_), after = draft_] {
            return sync(*kept, before, after);
        });
    }

    /// Says whether that changed the draft.
    bool take(const Synced& synced) {
        refused_ = synced.unsaved;
        if (!synced.trouble.empty()) {
            trouble_ = what_ +
                       (refused_ ? " will not be kept for next time, so save it. " : " could not be opened again. ") +
                       synced.trouble;
        }
        if (synced.draft == sent_) return false;
        draft_ = draft_ == sent_ ? synced.draft : Draft::merged(sent_, draft_, synced.draft);
        sent_ = synced.draft;
        return true;
    }

    /// Only for work in the scheduler's queue, once the window is open.
    std::shared_ptr<KeptDraft<Draft>> kept_;
    std::string what_;
    Draft draft_;
    /// What `kept_` was last given, or last gave.
    Draft sent_;
    /// The session's, which outlives the window.
    Scheduler* scheduler_ = nullptr;
    Future<Synced> syncing_;
    Autosave autosave_;
    /// Whether the disk would not take it. It is tried again after the next change, and on closing.
    bool refused_ = false;
    std::string trouble_;
};

}  // namespace blockscope
