#pragma once

#include "app/ui/pages/files/shared_draft.h"
#include "app/ui/pages/present/demonstration.h"
#include "app/ui/pages/present/presenter.h"
#include "app/ui/widgets/file_dialog.h"

namespace blockscope {

/// A card in which scenes are collected, worded and ordered, and saved as a lesson file. They are also kept in the
/// user state.
class Collector {
public:
    /// Adds itself to the File menu. `page` is the one whose panels a new step shows.
    void update(Ui& ui, const Page& page);
    void draw_card(Ui& ui, Rect area, const Page& page, Presenter& presenter);

    bool open = false;

private:
    void add(Ui& ui, const Page& page);
    void draw_steps(Ui& ui);
    void draw_chosen_step(Ui& ui);
    void draw_actions(Ui& ui, const Page& page, Presenter& presenter);
    void ask_to_save();
    void follow_saved_file(Ui& ui);

    SharedDraft<SceneCollection> draft_{"collected.json", "Your demonstration"};
    std::size_t chosen_ = 0;
    FileDialog dialog_;
    Errands errands_;
    /// The text of the file that the draft was saved as, and when it was read.
    std::string saved_text_;
    FileStamp saved_stamp_;
};

}  // namespace blockscope
