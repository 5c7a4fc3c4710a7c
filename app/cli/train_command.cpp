#include <chrono>

#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/training_request.h"
#include "app/session/training/training_run.h"
#include "engine/base/text.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

/// A line on standard error for each twentieth of the run, with the means since the line before.
class ProgressLines {
public:
    explicit ProgressLines(Index steps) : steps_(steps) {}

    void add(const StepReport& report) {
        sum_.add(report);
        if (sum_.steps() < steps_ / 20 && report.step < steps_) return;
        const CurvePoint mean = sum_.take_mean();
        const double done = static_cast<double>(report.step) / static_cast<double>(steps_);
        const std::string left = report.step < steps_ ? time_left_text(seconds(), done) : "";
        fmt::print(stderr, "step {:>{}} of {}  loss {:.4f}  batch accuracy {:5.1f}%{}\n", grouped(report.step),
                   grouped(steps_).size(), grouped(steps_), mean.loss, 100 * mean.accuracy,
                   left.empty() ? "" : "  " + left);
    }

    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

private:
    Index steps_;
    StepSum sum_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// By name; empty for a task without skills.
Json skill_scores(const TrainingSetup& setup, const Model& model) {
    Json scores = Json::object();
    const Task& task = *setup.task;
    if (task.skills.empty()) return scores;
    const Evaluation scored = finish_on_all_cores(evaluate(task, model.spec, setup.plan, model.weights));
    for (std::size_t i = 0; i < task.skills.size(); ++i) scores[task.skills[i].name] = scored.skills.at(i);
    return scores;
}

class TrainCommand final : public Command {
public:
    TrainCommand() {
        name = "train";
        summary = "Trains a tiny model with a task's recipe, and saves it as a model folder.";
        example = "blockscope train --task cups --set loops=2 --set seed=3 --out my-cups";
    }

    void declare(Arguments& arguments) override {
        arguments.text("--task", task_, listed(task_names()), true);
        arguments.settings(changes_);
        arguments.integer("--steps", steps_, 1, "Trains for this many steps, and not the recipe's");
        arguments.text("--rate", rate_, "The peak learning rate, and not the recipe's");
        arguments.text("--text", text_, "For the task text: the file to learn from");
        arguments.text("--out", out_, "The model folder to write", true);
        arguments.json(json_);
    }

    int run() override {
        const Scene scene = requested();
        const TrainingSetup setup = setup_to_train(scene, task_to_train(scene));
        if (out_.empty()) throw InputError("--out is empty.");
        const Path text = text_;
        for (const std::string_view file : {config_file, weights_file, incoming_config_file, incoming_weights_file})
            refuse_to_replace_input(Path(out_) / file, {&text, 1});
        check_can_save_model(out_);

        Trainer trainer(setup);
        const Index parameters = count_parameters(setup.spec);
        fmt::print(stderr, "{}: {}; {}\n", setup.task->title, setup_summary(setup), counted(parameters, "parameter"));
        ProgressLines progress(setup.recipe.steps);
        while (!trainer.finished()) progress.add(finish_on_all_cores(trainer.step()));
        if (const auto& why = trainer.divergence()) {
            fmt::print(stderr, "blockscope: {} Nothing was saved.\n", *why);
            if (json_) print_json({{"diverged", true}, {"steps", trainer.steps_taken()}, {"parameters", parameters}});
            return 1;
        }

        const Model model = finish_on_all_cores(trainer.model());
        save_model(model, out_);
        const TrainingRecord& record = model.training.value();
        const Json skills = skill_scores(setup, model);
        if (json_) {
            print_json({{"accuracy", record.accuracy},
                        {"skills", skills},
                        {"loss", record.loss},
                        {"parameters", parameters},
                        {"task", record.task},
                        {"steps", record.steps},
                        {"seed", record.seed},
                        {"seconds", progress.seconds()},
                        {"diverged", false}});
        } else {
            fmt::print("accuracy     {:.1f}% {}\nloss         {:.4f}\nparameters   {}\nsaved in     {}\n",
                       100 * record.accuracy, setup.task->accuracy_note, record.loss, grouped(parameters), out_);
            for (const auto& [skill, score] : skills.items())
                fmt::print("{:<12} {:.1f}%\n", skill, 100 * score.get<double>());
        }
        return 0;
    }

private:
    /// The arguments as the Train page's settings.
    Scene requested() const {
        Scene scene(Changes{setting::train_task.to(task_named(task_)->name), setting::train_text.to(text_)});
        if (!text_.empty() && !scene.is(setting::train_task, "text"))
            throw InputError(
                fmt::format("--text goes with --task text, and the task is {}.", scene.get(setting::train_task)));
        Changes wiring;
        for (const Change& change : changes_) {
            if (setting_named(change.key).key == setting::seed.key) {
                scene.set(setting::train_seed.typed(setting::seed.row().canonical(change.value)));
            } else {
                wiring.push_back(change);
            }
        }
        scene.set(setting::train_set.to(train_set_text(wiring)));
        scene.set(setting::train_rate.typed(rate_));
        if (steps_) scene.set(setting::train_steps.to(*steps_));
        return scene;
    }

    std::string task_;
    Changes changes_;
    std::optional<Index> steps_;
    std::string rate_;
    std::string text_;
    std::string out_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> train_command() {
    return std::make_unique<TrainCommand>();
}

}  // namespace blockscope
