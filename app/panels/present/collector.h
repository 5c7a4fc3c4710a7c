#pragma once

#include "app/lab/desk.h"
#include "app/panels/file_dialog.h"
#include "app/panels/files/files.h"
#include "app/panels/present/demonstration.h"
#include "app/panels/present/presenter.h"

namespace blockscope {

/// A card in which scenes are collected, worded and ordered, and saved as a lesson file. They are also kept on the
/// desk.
class Collector {
public:
    Collector();
    Collector(const Collector&) = delete;
    Collector& operator=(const Collector&) = delete;
    ~Collector() { keep(); }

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
    void keep();

    Desk desk_;
    SceneCollection draft_;
    /// What the desk was last given.
    SceneCollection kept_;
    Autosave autosave_;
    /// What went wrong with the desk, until it has been read.
    std::string trouble_;
    std::size_t chosen_ = 0;
    FileDialog dialog_;
    /// The text of the file that the draft was saved as.
    std::string saved_text_;
};

}  // namespace blockscope
