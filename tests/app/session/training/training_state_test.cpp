#include <chrono>
#include <thread>

#include "app/figures/training/task_board.h"
#include "app/platform/folders.h"
#include "app/session/analyses/pass_answers.h"
#include "app/session/analyses/task_score.h"
#include "app/session/session.h"
#include "app/session/training/experiment_results.h"
#include "app/session/training/findings.h"
#include "app/session/training/training_request.h"
#include "app/session/training/training_state.h"
#include "app/session/training/twins.h"
#include "engine/train/experiment_list.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/frames.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

TrainingSetup requested_setup(const Changes& changes) {
    const Scene scene(changes);
    return setup_to_train(scene, task_to_train(scene));
}

std::optional<NamedModel> finish_at(Scheduler& scheduler, TrainingState& training) {
    std::optional<NamedModel> model;
    frames_until(scheduler, [&] {
        model = training.poll();
        return !training.busy();
    });
    return model;
}

}  // namespace

TEST_CASE("A twin has the wanted wiring and the same task and schedule", "[training]") {
    Library library;
    const auto twin_of = [&](const std::string& name, const Changes& changes) {
        const ModelPtr model = library.open(name);
        const ModelPtr twin = find_twin(library, *model, configure(model->model.spec, Scene(changes)).spec);
        return twin ? twin->name : "none";
    };
    CHECK(twin_of("cups-4", {{"block", "parallel"}}) == "cups-4-parallel");
    CHECK(twin_of("cups-4-parallel", {{"loops", "1"}}) == "cups-1-parallel");
    CHECK(twin_of("cups-4", {{"loops", "1"}, {"layers", "4"}}) == "cups-unshared");
    CHECK(twin_of("xor-serial", {}) == "xor-serial");
    CHECK(twin_of("cups-4", {{"loops", "5"}}) == "none");
    CHECK(twin_of("six", {{"block", "parallel"}}) == "none");

    const ScratchFolder data;
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    TrainingState training(data.path);
    training.start(scheduler, requested_setup({{"train_set", "loops=5"}, {"train_steps", "2"}}));
    library.add(finish_at(scheduler, training).value());
    CHECK(twin_of("cups-4", {{"loops", "5"}}) == "none");
}

TEST_CASE("Going to a twin keeps the prompt and the cursor, and drops the edits", "[training]") {
    Session session(Scene({{"prompt", "BAC CAB"},
                           {"step", "pass2.layer1.attn.q"},
                           {"loops", "3"},
                           {"edits", "layer1.attn.q.weight[0,2,3]=0.5"}}));
    REQUIRE(session.apply(changes_to_twin(session.view(), *session.library().open("cups-3-parallel"))));
    CHECK(session.scene() ==
          Scene({{"model", "cups-3-parallel"}, {"prompt", "BAC CAB"}, {"step", "pass2.layer1.attn.q"}}));
}

TEST_CASE("The settings between two specs lead from one to the other", "[training]") {
    const Spec own = task_named("cups")->spec;
    const Changes changes = GENERATE(Changes{{"heads", "8"}}, Changes{{"heads", "8"}, {"kv_heads", "4"}},
                                     Changes{{"width", "64"}, {"head_width", "8"}}, Changes{{"norm", "layernorm"}});
    const Spec other = configure(own, Scene(changes)).spec;
    CHECK(configure(own, Scene(spec_changes(own, other))).spec == other);
    CHECK(configure(other, Scene(spec_changes(other, own))).spec == own);
}

TEST_CASE("The accuracy of rewired weights is that of their four XOR answers", "[training]") {
    // With its final norm's gain negated, the model chooses the least likely token instead.
    const Change change = GENERATE(Change{"block", "parallel"}, Change{"gains", "final_norm=-1"});
    Session session(Scene({{"model", "xor-serial"}, change}));
    const double accuracy = task_score(*session.run(), nullptr).value->accuracy;
    double right = 0;
    for (const std::string& prompt : session.run()->source().task->prompts) {
        session.apply({{"prompt", prompt}});
        right += session.run()->answer_after(2) == session.run()->right_answer_after(2) ? 0.25 : 0;
    }
    CHECK(accuracy == right);
    CHECK(right < 1);
}

TEST_CASE("A run in the window pauses, cancels, diverges, and otherwise equals a plain run", "[training]") {
    using State = TrainingProgress::State;
    const ScratchFolder data;
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    TrainingState training(data.path);
    training.start(scheduler, requested_setup({{"train_task", "xor"}, {"train_steps", "10000000"}}));
    frames_until(scheduler, [&] { return !training.poll() && training.runs().back().progress.step > 0; });
    training.pause(true);
    training.poll();
    const Index paused_at = training.runs().back().progress.step;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    training.poll();
    CHECK(training.runs().back().progress.step <= paused_at + 1);
    training.cancel();
    CHECK_FALSE(finish_at(scheduler, training));
    CHECK(training.runs().back().progress.state == State::Cancelled);
    frames_until(scheduler, [&] { return list_folder(data / "runs").empty(); });

    training.start(scheduler, requested_setup({{"train_task", "xor"}, {"train_rate", "1000"}}));
    CHECK_FALSE(finish_at(scheduler, training));
    CHECK_THAT(training.runs().back().progress.message, Contains("diverged"));

    const TrainingSetup setup = requested_setup({{"train_task", "xor"}, {"train_steps", "450"}});
    training.start(scheduler, setup);
    training.pause(true);
    training.pause(false);
    CHECK(finish_at(scheduler, training).value().model.training == train(setup).finish().training);
    CHECK(training.runs().back().progress.curve.back().step == 450);
}

TEST_CASE("The examples on the Train page carry their right answers", "[training]") {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 290, 200});
    Rect area{0, 0, 290, 200};
    REQUIRE(cut_task_examples(canvas, area, *task_named("xor")));
    CHECK_THAT(text_of(canvas.drawing), Contains("0 0 = → 0 0 1 = → 1 1 0 = → 1 1 1 = → 0"));
}

TEST_CASE("The answer after a pass is that of the same weights with that many loops", "[training]") {
    const Session whole((Scene()));
    const std::vector<PassAnswer> answers = pass_answers(*whole.run(), 0, 4).finish();
    REQUIRE(answers.size() == 4);
    for (Index pass = 0; pass < 4; ++pass) {
        const Session cut(Scene(Changes{{"loops", std::to_string(pass + 1)}}));
        CHECK(answers[pass].token == cut.run()->answer_after(4));
        CHECK(answers[pass].chance ==
              Approx(cut.run()->trace()[cut.run()->graph().calls[0].probabilities].row(4)[answers[pass].token]));
    }
}

TEST_CASE("Findings follow the numbers", "[training]") {
    const auto findings = [](const std::string& name, const ExperimentResult& result) {
        std::string all;
        for (const std::string& sentence : findings_of(experiment_named(name), result)) all += sentence + " ";
        return all;
    };
    ExperimentResult result{"depth",
                            "",
                            {{"serial", "1", 10, 5, 5, {1, 2}, {0.5, 0.7}},
                             {"parallel", "1", 9, 5, 5, {1, 2}, {0.2, 0.4}},
                             {"serial", "2", 20, 5, 5, {1, 2}, {0.5, 0.7}},
                             {"parallel", "2", 18, 5, 5, {1, 2}, {0.6, 0.8}, {3}},
                             {"serial", "3"},
                             {"parallel", "3"}}};
    CHECK_THAT(findings("depth", result), Contains("“serial” at 1 layer.") && Contains("“parallel” at 2 layers.") &&
                                              Contains("overlap at 2 layers") && Contains("30 and 10 percentage") &&
                                              Contains("1 seed diverged"));
    CHECK_THAT(findings("depth", result), !Contains("norm between passes"));
    CHECK_THAT(findings("loops", recorded_result("loops")), Contains("Only the looped models have a norm between"));
    result = recorded_result("cache");
    for (ResultPoint& point : result.points) point.accuracies.assign(3, point.x == "mean" ? 0.9 : 0.3);
    CHECK_THAT(findings("cache", result), Contains("30% as trained and 30% to 90%") && Contains("“mean” does best"));
}

TEST_CASE("An experiment runs again in the background, and stops when cancelled", "[training]") {
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    Experiment experiment = experiment_named("cache");
    ExperimentRerun cancelled(scheduler, experiment);
    cancelled.cancel();
    frames_until(scheduler, [&] { return cancelled.progress().over; });
    CHECK(cancelled.progress().result.runs_done == 0);

    experiment.seeds = {1};
    experiment.runs.erase(experiment.runs.begin());
    experiment.runs[0].setup.recipe.steps = 3;
    experiment.runs[0].measurements.resize(1);
    ExperimentRerun whole(scheduler, experiment);
    frames_until(scheduler, [&] { return whole.progress().over; });
    CHECK(whole.progress().result == run_experiment(experiment).finish());
}

TEST_CASE("A bundled model's seed is shown with the others'", "[training]") {
    Library library;
    CHECK_THAT(demonstration_seed_note(*library.open("cups-4")),
               Contains("demonstration seed, 1") && Contains("86.9%"));
    CHECK_THAT(demonstration_seed_note(*library.open("cups-2")),
               Contains("Experiments shows") && !Contains("(recorded)"));
    CHECK(demonstration_seed_note(*library.open("six")).empty());
}

TEST_CASE("The experiments and the tasks are drawn without overlaps", "[training]") {
    const Fonts fonts;
    const Point size = GENERATE(Point{450, 520}, Point{900, 520}, Point{1240, 560});
    for (const Experiment& experiment : built_in_experiments()) {
        const Session session(Scene(Changes{{"experiment", experiment.name}}));
        const Drawing drawing = panel_drawing(fonts, "experiments", session.view(), size);
        CHECK(layout_faults(fonts, drawing, size.x) == std::vector<std::string>{});
        CHECK_THAT(text_of(drawing), Contains("Recorded") && !Contains("…"));
    }
    for (const Changes& changes :
         {Changes{{"generate", "4"}}, Changes{{"loops", "20"}}, Changes{{"model", "xor-serial"}},
          Changes{{"model", "reverse-looped"}, {"generate", "3"}}}) {
        const Drawing drawing = panel_drawing(fonts, "output", Session(Scene(changes)).view(), size);
        CHECK(layout_faults(fonts, drawing, size.x) == std::vector<std::string>{});
        CHECK_THAT(text_of(drawing), Contains("right") && !Contains("…"));
    }
}

TEST_CASE("The output of a looped model fits its card, under a notice too", "[training]") {
    const Fonts fonts;
    const Session session(Scene(Changes{{"model", GENERATE("cups-4", "reverse-looped")}}));
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 300, 400});
    CHECK(draw_output(canvas, {0, 0, 300, 195}, session.view()) <= 195.01F);
    CHECK_THAT(text_of(canvas.drawing), Contains("by pass"));
}
