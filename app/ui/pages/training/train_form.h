#pragma once

#include <optional>
#include <string>

#include "app/platform/scheduler.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/settings_form.h"
#include "engine/train/trainer.h"

namespace blockscope {

/// The Train page's choices: task, wiring and recipe. They live in the scene's train_ settings.
class TrainForm {
public:
    /// Reads the scene's choices anew if they have changed.
    void follow(Ui& ui);
    /// Nothing if the choices make no model; problem() then says why, unless a text is still being read.
    const std::optional<TrainingSetup>& setup() const { return setup_; }
    const std::string& problem() const { return problem_; }

    /// Returns the y at which it ended.
    float draw(Ui& ui, Rect area, FileDialog& dialog);

private:
    void start_reading(Ui& ui, const Scene& choices);
    void cut_task(Ui& ui, Canvas& canvas, Rect& area, FileDialog& dialog);
    void cut_wiring(Ui& ui, Canvas& canvas, Rect& area, const TrainingSetup& setup);
    void cut_typed(Ui& ui, Canvas& canvas, Rect& area, const Setting& setting, const std::string& current);

    /// The train_ settings that the rest was made from.
    std::optional<Scene> read_;
    TaskPtr task_;
    Future<TaskPtr> reading_;
    std::optional<TrainingSetup> setup_;
    std::string problem_;
    std::string seed_note_;
    SettingBoxes boxes_;
};

}  // namespace blockscope
