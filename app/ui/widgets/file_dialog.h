#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/platform/path.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

struct FileQuestion {
    enum class Mode { OpenFile, OpenFolder, SaveFile, SaveFolder };

    Mode mode = Mode::OpenFile;
    std::string title;
    /// The name to start with.
    std::string suggestion;
    /// Such as ".toml": only these files are listed, and a saved name with no ending gets the first. Empty for all.
    std::vector<std::string> extensions;
    /// If it throws an InputError, the dialog shows the message and stays open.
    std::function<void(Ui&, const Path&)> take;
};

/// Asks for a path inside the window, by clicking through folders or by typing it. It starts in the working folder,
/// and afterwards where it was left.
class FileDialog {
public:
    void ask(FileQuestion question);
    /// Call it every frame; Panel::update is a good place. While it is open it takes the keys.
    void draw(Ui& ui);

private:
    struct Entry {
        std::string name;
        bool folder = false;
    };

    void enter(const Path& folder);
    void draw_folder_row(Ui& ui, float width);
    void draw_entries(Ui& ui, float width);
    void draw_name_row(Ui& ui, float width);
    void confirm(Ui& ui, FileQuestion question);

    std::optional<FileQuestion> question_;
    Path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    std::string message_;
    /// What the user has been warned would be replaced.
    Path replacing_;
    bool wants_focus_ = false;
    double opened_ = 0;
};

}  // namespace blockscope
