#include <fmt/core.h>

#include <utility>

#include "app/draw/text/prose.h"
#include "app/figures/training/curves.h"
#include "app/model_files/model_folder.h"
#include "app/platform/environment.h"
#include "app/session/analyses/task_score.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/training/training_request.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"
#include "app/ui/pages/training/rewired_notice.h"
#include "app/ui/pages/training/train_form.h"
#include "app/ui/pages/training/training_panels.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

/// Opens a finished run, with the prompt on show if it can read that. From the Train page it goes to `page`.
void open_trained_run(Ui& ui, const UserRun& run, std::string_view page = "explore") {
    Changes changes = changes_to_open(ui.scene(), run.model_name());
    if (ui.view().run.source().model.vocabulary == run.setup.task->vocabulary && ui.scene().has(setting::prompt) &&
        std::ssize(ui.view().run.request.prompt) <= run.setup.task->tokens)
        changes.push_back(setting::prompt.to(ui.scene().get(setting::prompt)));
    if (ui.scene().is(setting::page, "train"))
        changes.insert(changes.end(), {setting::page.to(page), setting::maximised.reset()});
    ui.apply(changes);
}

bool went_wrong(const UserRun& run) {
    return !run.progress.message.empty();
}

void cut_skill_scores(Ui& ui, Canvas& canvas, Rect& area, const UserRun& run) {
    const std::vector<TaskSkill>& skills = run.setup.task->skills;
    if (skills.empty()) return;
    // The row is there from the start, so that the curves stay put.
    const Rect row = area.cut_top(18);
    const ModelPtr model = ui.session.library().find(run.model_name());
    if (!model) return;
    const Finding<Evaluation> score = task_score(model, Setup{model->model.spec}, ui.view().scheduler);
    std::vector<std::string> pieces;
    for (std::size_t i = 0; score.current && i < skills.size(); ++i)
        pieces.push_back(fmt::format("{} {:.1f}%", skills[i].name, 100 * score.value->skills.at(i)));
    if (score.current)
        canvas.text(row, fmt::format("Run {} on new sentences: {}.", run.number, joined(pieces, ", ")), canvas.body());
}

class TrainPanel final : public Panel {
public:
    TrainPanel() {
        id = "train";
        title = "Train";
        help = "Train a tiny model from scratch, watch it learn, and open it in every panel.";
    }

    std::string subtitle(const Ui& /*ui*/) const override {
        const std::optional<TrainingSetup>& setup = form_.setup();
        return setup ? fmt::format("{}: {}", setup->task->title, setup_summary(*setup)) : "";
    }

    void update(Ui& ui) override {
        if (ui.is_first_frame) open_kept_runs(ui);
        errands_.follow(ui);
        form_.follow(ui);
        const bool was_busy = training_.busy();
        if (std::optional<NamedModel> model = training_.poll())
            ui.later([made = std::move(*model)](Session& session) { session.library().add(made); });
        if (training_.busy() && !training_.runs().back().rests()) ui.wake_in(0.15);
        unseen_ = unseen_ || was_busy;
        if (std::exchange(drawn_, false) || ui.scene().is(setting::page, "train")) unseen_ = false;
        if (unseen_) post_run_notice(ui, training_.runs().back());
        if (!ui.scene().is(setting::page, "train") && !ui.scene().is(setting::page, "experiments"))
            post_rewired_notice(ui, training_);
        dialog_.draw(ui);
    }

    void draw(Ui& ui, Rect area) override {
        drawn_ = true;
        if (area.w < 40 || area.h < 20) return;
        ImGui::SetCursorScreenPos({area.x - 4, area.y - 3});
        ImGui::BeginChild("train", {area.w + 15, area.h + 6}, false, ImGuiWindowFlags_NoBackground);
        area.y -= ImGui::GetScrollY();
        float bottom = 0;
        if (area.w > 760) {
            Rect rest = area;
            bottom = form_.draw(ui, rest.cut_left(290, 28), dialog_);
            bottom = std::max(bottom, draw_runs(ui, rest));
        } else {
            bottom = form_.draw(ui, {area.x, draw_runs(ui, area) + 12, area.w, area.h}, dialog_);
        }
        ImGui::SetCursorScreenPos({area.x, bottom});
        ImGui::Dummy({1, 1});
        ImGui::EndChild();
    }

private:
    void open_kept_runs(Ui& ui) {
        unreadable_ = joined(training_.open_kept_runs(), " ");
        for (const UserRun& run : training_.runs()) {
            if (!ui.session.library().find(run.model_name()))
                ui.later([made = run.named_model()](Session& session) { session.library().add(made); });
        }
    }

    void forget_run(Session& session, const UserRun& run) {
        const Scene scene = session.scene();
        const ModelPtr model = session.library().find(run.model_name());
        const auto is_it = [&](const std::string& name) { return session.library().find(name) == model; };
        const bool open = std::ranges::any_of(models_named(scene), is_it);
        training_.forget(run.number);
        if (open) session.apply(changes_to_open(scene, ""));
        session.library().forget(run.model_name());
    }

    void delete_run(Ui& ui, const UserRun& run) {
        const auto remove = [kept = training_.kept(), run] {
            if (!run.folder.empty()) kept.remove(run.number);
        };
        errands_.send(ui, errand(remove, [this, run](Ui& now) {
                          now.later([this, run](Session& session) { forget_run(session, run); });
                      }));
    }

    void draw_delete_button(Ui& ui, Rect place, const UserRun& run) {
        const std::string name = fmt::format("delete run {}", run.number);
        if (button_in(ui, place, "Delete##" + name, "Runs are kept until you delete them.", Emphasis::Quiet))
            ImGui::OpenPopup(name.c_str());
        if (confirmed(ui, name, fmt::format("Delete run {} for good?", run.number), "Delete it")) delete_run(ui, run);
    }

    /// For a run that goes on, or ends, while the user looks at something else.
    void post_run_notice(Ui& ui, const UserRun& run) {
        Notice notice{fmt::format("Training run {}: {}.", run.number, run.outcome()), {}, went_wrong(run)};
        if (run.progress.model) {
            notice.offers.push_back({"Open it", "Opens the new model in every panel.", [this, run](Ui& later) {
                                         open_trained_run(later, run);
                                         unseen_ = false;
                                     }});
        }
        notice.offers.push_back({"Show the curves", "Goes to the Train page.", [](Ui& later) {
                                     later.apply({setting::page.to("train"), setting::maximised.reset()});
                                 }});
        if (!training_.busy()) {
            notice.offers.push_back({"Dismiss##Dismiss the run", "", [this](Ui& later) {
                                         unseen_ = false;
                                         later.wake_in(0);
                                     }});
        }
        ui.notices.push_back(std::move(notice));
    }

    /// The latest few runs on one task: that of the run under way, or else the form's.
    std::vector<const UserRun*> runs_on_show(std::size_t max) const {
        const std::optional<TrainingSetup>& planned = form_.setup();
        const TaskPtr task = training_.busy() ? training_.runs().back().setup.task : planned ? planned->task : nullptr;
        std::vector<const UserRun*> runs;
        for (const UserRun& run : training_.runs()) {
            if (task && run.setup.task->description == task->description) runs.push_back(&run);
        }
        if (runs.size() > max) runs.erase(runs.begin(), runs.end() - static_cast<Index>(max));
        return runs;
    }

    void cut_controls(Ui& ui, Canvas& canvas, Rect& area) {
        Rect row = area.cut_top(control_height, 6);
        const auto pressed = [&](const std::string& label, std::string_view tip, Emphasis emphasis, float width) {
            const bool clicked = button_in(ui, row.cut_left(width, 6), label, tip, emphasis);
            if (clicked) ui.wake_in(0);
            return clicked;
        };
        if (training_.busy()) {
            const UserRun& run = training_.runs().back();
            const bool paused = run.progress.state == TrainingProgress::State::Paused;
            if (pressed(paused ? "Resume##train resume" : "Pause##train pause", "A pause does not change the result.",
                        Emphasis::Strong, 76))
                training_.pause(!paused);
            if (pressed("Cancel##train cancel", "Stops the run. Its curves stay, but it makes no model.",
                        Emphasis::Plain, 70))
                training_.cancel();
            row.cut_left(6);
            draw_progress_bar(canvas, row.cut_bottom(8), run.share_done());
            canvas.text(row, run.outcome(), canvas.body());
            return;
        }
        const std::optional<TrainingSetup>& setup = form_.setup();
        if (pressed("Start training", "Trains in the background: you can go on using the other pages.",
                    setup ? Emphasis::Strong : Emphasis::Disabled, 124)) {
            training_.start(ui.session.scheduler(), setup.value(),
                            ui.scene().is(setting::train_task, "text") ? ui.scene().get(setting::train_text) : "");
            saved_.clear();
        }
        row.cut_left(6);
        if (!training_.runs().empty()) {
            if (right_button(ui, row, "Clear runs",
                             "Hides these curves until the next start. The models stay in the model menu.",
                             Emphasis::Quiet))
                ui.later([this](Session& /*session*/) { training_.clear(); });
        }
        if (row.w > 480)
            canvas.text(row,
                        runs_on_show(1).empty()
                            ? "The model starts from random weights. Its curves grow below as it learns."
                            : "Change the wiring or the seed and train again: the curves are overlaid.",
                        canvas.note());
    }

    void ask_where_to_save(const UserRun& run) {
        dialog_.ask({FileRequest::Mode::SaveFolder, fmt::format("Save run {} as a model folder", run.number),
                     fmt::format("{}-{}", run.setup.task->name, run.model_name())},
                    [this, number = run.number, model = run.progress.model](Ui& /*ui*/, const Path& folder) {
                        return errand(
                            [=] { save_model(*model, folder); },
                            [=, this](Ui& /*now*/) {
                                saved_ = fmt::format(
                                    "Run {} is saved in {}. To open it later, drop that folder on the window.", number,
                                    folder.string());
                            });
                    });
    }

    void draw_run_row(Ui& ui, Canvas& canvas, Rect row, const UserRun& run, bool latest) {
        const Palette& palette = canvas.palette;
        canvas.fill({row.x, row.y - 2, row.w, 1}, palette.well);
        const Rect remove = row.cut_right(58, 4);
        const Rect save = row.cut_right(60, 4);
        const Rect open = row.cut_right(56, 4);
        const Rect watch = row.cut_right(62, 12);
        if (run.progress.history && !run.progress.history->snapshots.empty()) {
            if (button_in(ui, watch, fmt::format("Watch##watch run {}", run.number),
                          "Scrub through this run's training."))
                open_trained_run(ui, run, "snapshots");
        }
        if (run.progress.model) {
            if (button_in(ui, open, fmt::format("Open##open run {}", run.number), "Opens this model in every panel.",
                          latest ? Emphasis::Strong : Emphasis::Plain))
                open_trained_run(ui, run);
            if (button_in(ui, save, fmt::format("Save…##save run {}", run.number), "Saves it as a model folder."))
                ask_where_to_save(run);
            draw_delete_button(ui, remove, run);
        }
        canvas.text(row.cut_left(50), fmt::format("run {}", run.number),
                    canvas.note().in(run_colour(palette, run, latest)).bold());
        const bool wide = row.w > 480;
        const Rect outcome = wide ? row.cut_right(250, 8) : row.cut_bottom(row.h / 2);
        canvas.text(row, setup_summary(run.setup), wide ? canvas.body() : canvas.note());
        const TextStyle style =
            (wide ? canvas.body().right() : canvas.note()).in(went_wrong(run) ? palette.bad : palette.ink);
        canvas.text(outcome, run.progress.active() ? "under way" : run.outcome(),
                    run.progress.model ? style.bold() : style);
        if (run.progress.model)
            canvas.tip(outcome,
                       fmt::format("Accuracy {}, on {} test examples. Training took {:.1f} s.",
                                   run.setup.task->accuracy_note, grouped(test_examples), run.progress.seconds));
        if (went_wrong(run)) canvas.tip(outcome, run.progress.message);
    }

    float draw_runs(Ui& ui, Rect area) {
        Canvas canvas = ui.canvas({area.x - 4, area.y - 4, area.w + 8, 2000});
        cut_controls(ui, canvas, area);
        const std::vector<const UserRun*> runs = runs_on_show(6);
        std::string trouble = form_.problem();
        if (trouble.empty() && !runs.empty()) trouble = runs.back()->progress.message;
        if (trouble.empty()) trouble = unreadable_;
        if (!trouble.empty()) {
            if (ui.lists_controls) ui.controls.push_back({"train trouble: " + trouble, area});
            cut_paragraph(canvas, area, {{trouble, canvas.body().in(canvas.palette.bad)}});
        }
        if (!saved_.empty()) cut_paragraph(canvas, area, {{saved_, canvas.note().in(canvas.palette.good)}});

        constexpr float row_pitch = control_height + 4;
        const float list = row_pitch * static_cast<float>(std::max<std::size_t>(runs.size(), 1));
        if (!runs.empty()) cut_skill_scores(ui, canvas, area, *runs.back());
        area.cut_top(6);
        const std::optional<TrainingSetup>& planned = form_.setup();
        const Task* task = !runs.empty() ? runs.back()->setup.task.get() : planned ? planned->task.get() : nullptr;
        draw_curves(canvas, area.cut_top(std::max(area.h - list - 12, area.w > 560 ? 200.0F : 280.0F), 10), runs,
                    planned ? planned->recipe.steps : 1, task);
        if (runs.empty()) {
            canvas.text(area.cut_top(control_height),
                        "Each run is listed here with its score on fresh examples, to open or to save.", canvas.note());
        }
        for (auto run = runs.rbegin(); run != runs.rend(); ++run)
            draw_run_row(ui, canvas, area.cut_top(control_height, 4), **run, run == runs.rbegin());
        show_canvas(ui, "train", canvas);
        return area.y;
    }

    TrainForm form_;
    TrainingState training_{user_data_folder()};
    /// Why some kept runs could not be opened.
    std::string unreadable_;
    Errands errands_;
    FileDialog dialog_;
    std::string saved_;
    bool drawn_ = false;
    /// Whether the last run has moved on since the panel was on show.
    bool unseen_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_train_panel() {
    return std::make_unique<TrainPanel>();
}

}  // namespace blockscope
