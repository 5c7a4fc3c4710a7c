#include <fmt/core.h>

#include <map>

#include "app/figures/registry/figure.h"
#include "app/figures/training/curves.h"
#include "app/figures/training/experiments.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/experiment_results.h"
#include "app/session/training/training_run.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/pages/training/training_panels.h"
#include "app/ui/widgets/widgets.h"
#include "engine/train/experiment_list.h"

namespace blockscope {
namespace {

/// The experiments figure, with the means to run one again.
class ExperimentsPanel final : public FigurePanel {
public:
    ExperimentsPanel() : FigurePanel("experiments") {}

    void update(Ui& ui) override {
        if (!worker_) return;
        const RerunProgress& progress = reruns_[running_] = worker_->progress();
        if (!progress.failure.empty()) report_later(ui, progress.failure);
        if (progress.over) return worker_.reset();
        ui.wake_in(0.3);
    }

    void draw(Ui& ui, Rect area) override {
        if (!ui.staging.plain) draw_controls(ui, area.cut_bottom(control_height, 8));
        const RerunProgress* rerun = shows_recording_ ? nullptr : rerun_of(ui);
        show_scrolling(ui, id, area, [&](Canvas& canvas, Rect inside) {
            return rerun != nullptr ? draw_experiment_rerun(canvas, inside, ui.view(), rerun->result)
                                    : draw_experiments(canvas, inside, ui.view());
        });
    }

private:
    const RerunProgress* rerun_of(const Ui& ui) const {
        const auto found = reruns_.find(ui.scene().get(setting::experiment));
        return found == reruns_.end() || found->second.result.points.empty() ? nullptr : &found->second;
    }

    void start(Ui& ui, const std::string& name, bool new_seeds) {
        Experiment experiment = experiment_named(name);
        if (new_seeds) seeds_skipped_ += std::ssize(experiment.seeds);
        for (Index& seed : experiment.seeds) seed += new_seeds ? seeds_skipped_ : 0;
        running_ = name;
        reruns_[name] = {};
        shows_recording_ = false;
        worker_.emplace(ui.session.scheduler(), std::move(experiment));
    }

    void draw_controls(Ui& ui, Rect row) {
        Canvas canvas = ui.canvas(row.inset(-2));
        const auto pressed = [&](Rect box, const std::string& label, std::string_view tip, Emphasis emphasis) {
            const bool clicked = button_in(ui, box, label, tip, emphasis);
            if (clicked) ui.wake_in(0);
            return clicked;
        };
        if (rerun_of(ui) != nullptr) {
            const auto look = [](bool on) { return on ? Emphasis::Strong : Emphasis::Plain; };
            if (pressed(row.cut_right(72, 2), "Run here", "The result from this computer.", look(!shows_recording_)))
                shows_recording_ = false;
            if (pressed(row.cut_right(78, 12), "Recorded", "The result that comes with the program.",
                        look(shows_recording_)))
                shows_recording_ = true;
        }
        const std::string& name = ui.scene().get(setting::experiment);
        if (worker_) {
            const RerunProgress& progress = reruns_[running_];
            if (pressed(row.cut_left(70, 12), "Cancel##experiment cancel",
                        "Stops, and keeps the models that have finished.", Emphasis::Plain))
                worker_->cancel();
            draw_progress_bar(canvas, row.cut_bottom(8), progress.done);
            const std::string left = time_left_text(progress.seconds, progress.done);
            canvas.text(row,
                        fmt::format("Training {}{}{}", progress.in_hand.empty() ? "model 1" : progress.in_hand,
                                    name == running_ ? "" : " for “" + running_ + "”", left.empty() ? "" : ", " + left),
                        canvas.body());
        } else {
            if (pressed(row.cut_left(88, 6), "Run again", "Trains every model again from the recorded seeds.",
                        Emphasis::Plain))
                start(ui, name, false);
            if (pressed(row.cut_left(122, 12), "With new seeds", "Trains every model from seeds not tried yet.",
                        Emphasis::Plain))
                start(ui, name, true);
            if (row.w > 420)
                canvas.text(row, "Trains every model on this computer, in the background. It takes minutes.",
                            canvas.note());
        }
        show_canvas(ui, "experiment controls", canvas);
    }

    /// The latest from this computer, by experiment.
    std::map<std::string, RerunProgress> reruns_;
    std::string running_;
    std::optional<ExperimentRerun> worker_;
    Index seeds_skipped_ = 0;
    bool shows_recording_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_experiments_panel() {
    return std::make_unique<ExperimentsPanel>();
}

}  // namespace blockscope
