#include <optional>

#include "app/figures/hardware/hardware_figures.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/pages/hardware/hardware_panels.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// Runs the open model again in the background, for as long as its figure is on show and the answer is out of date.
template <class Result>
class RerunPanel final : public FigurePanel {
public:
    using Measure = Result (*)(const Run&, const std::stop_token&);
    using Draw = std::function<float(Canvas&, Rect, const View&, const std::optional<Result>&)>;

    /// `either_port` is for a result that is the same whichever order the run reads in.
    RerunPanel(std::string_view figure, Measure measure, Draw draw, bool either_port)
        : FigurePanel(figure), measure_(measure), draw_(std::move(draw)), either_port_(either_port) {}

    void update(Ui& ui) override {
        std::erase_if(stopping_, [](const Job<Result>& job) { return job.done(); });
        if (asked_ && !answers(ui.view().run.request)) forget();

        if (!job_) return;
        if (!job_->done()) return ui.wake_in(0.03);
        try {
            result_ = job_->take();
        } catch (const std::exception& error) {
            ui.later([message = std::string(error.what())](Session& session) {
                session.report("Could not measure: " + message);
            });
        }
        job_.reset();
    }

    void draw(Ui& ui, Rect area) override {
        if (!asked_) {
            asked_ = ui.view().run.request;
            job_.emplace([run = ui.session.run(), measure = measure_](const std::stop_token& stop) mutable {
                // If it is the last to hold a large run, this thread frees it.
                const RunPtr held = std::move(run);
                return measure(*held, stop);
            });
            ui.wake_in(0);
        }
        show_scrolling(ui, id, area,
                       [&](Canvas& canvas, Rect inside) { return draw_(canvas, inside, ui.view(), result_); });
    }

private:
    bool answers(const Request& request) const {
        Setup setup = request.setup;
        if (!asked_) return false;
        if (either_port_) setup.plan.port = asked_->setup.plan.port;
        return request.source == asked_->source && setup == asked_->setup && request.prompt == asked_->prompt &&
               request.calls == asked_->calls;
    }

    void forget() {
        if (job_) stopping_.emplace_back(std::move(*job_)).cancel();
        job_.reset();
        asked_.reset();
        result_.reset();
    }

    Measure measure_;
    Draw draw_;
    bool either_port_;
    std::optional<Request> asked_;
    std::optional<Result> result_;
    std::optional<Job<Result>> job_;
    /// Dropping a job at once would wait for it.
    std::vector<Job<Result>> stopping_;
};

double gap_if_sharded(const Run& run, const std::stop_token& stop) {
    return run.plan().devices > 1 ? gap_from_one_device(run, stop) : 0;
}

}  // namespace

std::unique_ptr<Panel> make_devices_panel() {
    return std::make_unique<RerunPanel<double>>("devices", gap_if_sharded, draw_devices, false);
}

std::unique_ptr<Panel> make_port_panel() {
    return std::make_unique<RerunPanel<PortScores>>("port", score_ports, draw_port, true);
}

}  // namespace blockscope
