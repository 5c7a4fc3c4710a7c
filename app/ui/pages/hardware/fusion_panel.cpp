#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/figures/training/curves.h"
#include "app/session/settings/hardware_settings.h"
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
        if (!job_) return;
        if (!same_trial(trial_, fusion_trial(ui.view().run, ui.scene()))) job_->cancel();
        if (!job_->done()) return ui.wake_in(0.15);
        try {
            timing_ = job_->take();
        } catch (const std::exception& error) {
            ui.later([message = std::string(error.what())](Session& session) { session.report(message); });
        }
        job_.reset();
    }

    void draw(Ui& ui, Rect area) override {
        show_scrolling(ui, id, area, [&](Canvas& canvas, Rect inside) {
            return draw_fusion(canvas, inside, ui.view(), [&](Rect room) { return draw_timing(ui, canvas, room); });
        });
    }

private:
    void start(const FusionTrial& trial) {
        trial_ = trial;
        timing_.reset();
        progress_ = 0;
        job_.emplace([trial, this](const std::stop_token& stop) {
            // The frames that answer the click would compete with the first rounds for the processor.
            std::this_thread::sleep_for(std::chrono::milliseconds(250));
            return time_fusion(trial, [&](double share) {
                progress_ = share;
                return !stop.stop_requested();
            });
        });
    }

    void cut_button(Ui& ui, Rect& row, const FusionTrial& trial, bool measured) {
        const std::string label = job_       ? "Cancel##Cancel measuring"
                                  : measured ? "Measure again"
                                             : "Measure on this computer";
        // The scrolling area finds its height from the cursor, so that is put back.
        const ImVec2 cursor = ImGui::GetCursorScreenPos();
        place_at(row.cut_left(button_width(label), 10));
        if (button(ui, label, job_ ? "" : "Times the separate matmuls against the fused one, on random numbers.",
                   job_ || measured ? Emphasis::Plain : Emphasis::Strong)) {
            job_ ? job_->cancel() : start(trial);
            ui.wake_in(0);
        }
        ImGui::SetCursorScreenPos(cursor);
    }

    float draw_timing(Ui& ui, Canvas& canvas, Rect area) {
        const FusionTrial trial = fusion_trial(ui.view().run, ui.scene());
        const std::optional<FusionTiming> timing = same_trial(trial, trial_) ? timing_ : std::nullopt;
        Rect row = area.cut_top(control_height, 5);
        cut_button(ui, row, trial, timing.has_value());
        if (job_) {
            draw_progress_bar(canvas, row, progress_);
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
    std::atomic<double> progress_ = 0;
    /// Last, so that it ends before what it writes to.
    std::optional<Job<std::optional<FusionTiming>>> job_;
};

}  // namespace

std::unique_ptr<Panel> make_fusion_panel() {
    return std::make_unique<FusionPanel>();
}

}  // namespace blockscope
