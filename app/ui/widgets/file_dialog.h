#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/platform/dialogs.h"
#include "app/ui/frame/errands.h"

namespace blockscope {

/// Asks for a path with the system's dialog or, where there is none, inside the window, by clicking through folders or
/// by typing it. That starts in the working folder, and afterwards where it was left.
class FileDialog {
public:
    /// Gives what is to be done with the file, if anything. If that throws an InputError, the window's dialog shows the
    /// message and stays open.
    using Take = std::function<Errand(Ui&, const Path&)>;

    void ask(FileRequest request, Take take);
    /// Call it every frame; Panel::update is a good place. While it is open it takes the keys.
    void draw(Ui& ui);

private:
    enum class Stage { Asking, Checking, Doing };
    struct Question : FileRequest {
        Take take;
    };
    struct Entry {
        std::string name;
        bool folder = false;
    };
    struct Listing {
        Path folder;
        std::vector<Entry> entries;
        std::string problem;
    };

    static Listing list(const Path& folder, const std::vector<std::string>& endings);
    void follow_system_dialog(Ui& ui);
    void enter(Path folder);
    void list_entries(Ui& ui);
    void draw_inside(Ui& ui, float width);
    void draw_folder_row(Ui& ui, float width);
    void draw_entries(Ui& ui, float width);
    void draw_name_row(Ui& ui, float width);
    void confirm(Ui& ui, const Question& question);
    void take(Ui& ui, const Question& question, const Path& path);
    /// The errand's sequel and failure are for the dialog only if it still shows the same question.
    bool still_asks(Index question) const { return question_ && question == questions_; }

    std::optional<Question> question_;
    Index questions_ = 0;
    Errands errands_;
    Future<std::optional<Path>> system_answer_;
    Path folder_;
    bool must_list_ = false;
    /// Nothing until the folder has been listed.
    std::optional<std::vector<Entry>> entries_;
    std::string name_;
    std::string message_;
    /// What the user has been warned would be replaced.
    Path replacing_;
    Stage stage_ = Stage::Asking;
    bool wants_focus_ = false;
    double opened_ = 0;
};

}  // namespace blockscope
