#include <fmt/core.h>

#include <optional>

#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/figures/training/curves.h"
#include "app/session/settings/hardware_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/pages/hardware/hardware_panels.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool same_trial(const FusionTrial& a, const FusionTrial& b) {
    return a.tokens == b.tokens && a.matrix.rows == b.matrix.rows && a.matrix.pieces == b.matrix.pieces;
}

class FusionPanel final : public FigurePanel {
public:
    FusionPanel() : FigurePanel("fusion") {}

    void update(Ui& ui) override {
        if (!measuring()) return;
        if (!same_trial(trial_, fusion_trial(ui.view().run, ui.scene()))) return cancel();
        if (start_at_ && ui.now >= *start_at_) {
            start_at_.reset();
            timing_job_ = ui.session.scheduler().start([trial = trial_] { return time_fusion(trial); });
        }
        if (!timing_job_.ready()) return ui.wake_in(0.15);
        try {
            timing_ = timing_job_.take();
        } catch (const std::exception& error) {
            report_later(ui, error.what());
        }
    }

    void draw(Ui& ui, Rect area) override {
        show_scrolling(ui, id, area, [&](Canvas& canvas, Rect inside) {
            return draw_fusion(canvas, inside, ui.view(), [&](Rect room) { return draw_timing(ui, canvas, room); });
        });
    }

private:
    bool measuring() const { return start_at_ || timing_job_; }

    void start(const Ui& ui, const FusionTrial& trial) {
        trial_ = trial;
        timing_.reset();
        // The frames that answer the click would compete with the first rounds for the processor.
        start_at_ = ui.now + 0.25;
    }

    void cancel() {
        start_at_.reset();
        timing_job_ = {};
    }

    void cut_button(Ui& ui, Rect& row, const FusionTrial& trial, bool measured) {
        const std::string label = measuring() ? "Cancel##Cancel measuring"
                                  : measured  ? "Measure again"
                                              : "Measure on this computer";
        // The scrolling area finds its height from the cursor, so that is put back.
        const ImVec2 cursor = ImGui::GetCursorScreenPos();
        place_at(row.cut_left(button_width(label), 10));
        if (button(ui, label, measuring() ? "" : "Times the separate matmuls against the fused one, on random numbers.",
                   measuring() || measured ? Emphasis::Plain : Emphasis::Strong)) {
            measuring() ? cancel() : start(ui, trial);
            ui.wake_in(0);
        }
        ImGui::SetCursorScreenPos(cursor);
    }

    float draw_timing(Ui& ui, Canvas& canvas, Rect area) {
        const FusionTrial trial = fusion_trial(ui.view().run, ui.scene());
        const std::optional<FusionTiming> timing = same_trial(trial, trial_) ? timing_ : std::nullopt;
        Rect row = area.cut_top(control_height, 5);
        cut_button(ui, row, trial, timing.has_value());
        if (measuring()) {
            draw_progress_bar(canvas, row, timing_job_.progress());
        } else {
            canvas.text(row,
                        fmt::format("{} times a {} × {} matrix", counted(trial.tokens, "token"), trial.matrix.rows,
                                    trial.matrix.columns()),
                        canvas.note());
        }
        cut_chip_groups(canvas, area,
                        {{"Size", setting_chips(setting::timing_shape, ui.scene().get(setting::timing_shape),
                                                {{TimingShape::Open, "This model"}, {TimingShape::Gpt2, "GPT-2"}})},
                         {"Tokens", setting_chips(setting::timing_tokens, ui.scene().get(setting::timing_tokens),
                                                  {{1, "1"}, {16, "16"}, {256, "256"}})}});
        if (timing) {
            cut_fusion_timing(canvas, area, trial, *timing);
        } else {
            cut_paragraph(canvas, area,
                          {{"Fusing saves no arithmetic: it starts fewer, larger matmuls. Starting one costs a "
                            "processor almost nothing, so fused may be no faster here.",
                            canvas.note()}});
        }
        return area.y;
    }

    FusionTrial trial_;
    std::optional<FusionTiming> timing_;
    std::optional<double> start_at_;
    Future<FusionTiming> timing_job_;
};

}  // namespace

std::unique_ptr<Panel> make_fusion_panel() {
    return std::make_unique<FusionPanel>();
}

}  // namespace blockscope
