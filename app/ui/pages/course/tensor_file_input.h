#pragma once

#include "app/course/exercises/question.h"
#include "app/ui/widgets/file_dialog.h"

namespace blockscope {

/// For an exercise whose answer is a file: saves its inputs, and takes the learner's file by a dialog or a drop.
class TensorFileInput {
public:
    /// Call it every frame while such an exercise is on show, before the Check panel can take a dropped file.
    void update(Ui& ui);
    /// Draws at the top of `area` and takes that off. Gives the answer once it is handed in.
    std::optional<std::string> cut(Ui& ui, Canvas& canvas, Rect& area, const Question& question);

private:
    Errand reading(const Path& path);
    void ask_to_save(std::string inputs);

    FileDialog dialog_;
    Errands errands_;
    /// The file that was taken and not yet handed in, as an answer.
    std::string typed_;
    std::string status_;
    /// Whether the button was pressed, and the inputs are still being computed.
    bool wants_inputs_ = false;
};

}  // namespace blockscope
