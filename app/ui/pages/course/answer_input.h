#pragma once

#include "app/course/study/study.h"
#include "app/ui/frame/ui.h"
#include "app/ui/pages/course/tensor_file_input.h"
#include "app/ui/pages/course/text_view.h"

namespace blockscope {

/// The natural way to answer each kind of exercise. Each comes down to the answer as it would be typed.
class AnswerInput {
public:
    /// For a new question.
    void reset(const Study& study);
    /// Call it every frame while the step is on show.
    void update(Ui& ui, const Study& study);
    /// Draws at the top of `area` and takes that off. Gives the answer that was handed in during this frame, if any.
    std::optional<std::string> cut(Ui& ui, const TextSetter& setter, Rect& area, const Study& study);

private:
    std::optional<std::string> cut_options(Ui& ui, const TextSetter& setter, Rect& area, const Study& study);
    std::optional<std::string> cut_box(Ui& ui, Canvas& canvas, Rect& area, const Study& study);
    void cut_matrix(Ui& ui, Canvas& canvas, Rect& area, const Study& study);
    void cut_setting(Ui& ui, Canvas& canvas, Rect& area, const std::string& key);

    std::string typed_;
    /// Whether Enter was pressed in the box in the last frame.
    bool entered_ = false;
    /// The options picked so far.
    std::vector<Index> picked_;
    /// Whose columns are being painted, and where the stroke began.
    Index owner_ = 0;
    Index stroke_from_ = 0;
    /// What the live scene last said, for a click.
    std::optional<std::string> from_scene_;
    std::map<std::string, std::string> setting_texts_;
    TensorFileInput file_;
};

}  // namespace blockscope
