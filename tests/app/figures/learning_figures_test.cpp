#include "app/figures/learning/learning_figures.h"

#include "app/figures/dataflow/flow_box.h"
#include "app/session/analyses/nudge.h"
#include "app/session/analyses/task_score.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/stepping.h"
#include "app/session/scene/carried_models.h"
#include "app/session/session.h"
#include "app/session/training/training_request.h"
#include "app/session/training/training_state.h"
#include "engine/interpret/rewire.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/frames.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

float shown_loss(Session& session, const Changes& changes = {}) {
    REQUIRE(session.apply(changes));
    session.wait();
    return session.view().value({session.view().graph().backward.value().loss, {}});
}

NamedModel trained_for(Index steps) {
    Scheduler scheduler(Threads::Off);
    TrainingState training({});
    const Scene scene(Changes{{"train_task", "xor"}, {"train_steps", std::to_string(steps)}});
    training.start(scheduler, setup_to_train(scene, task_to_train(scene)));
    std::optional<NamedModel> model;
    frames_until(scheduler, [&] { return (model = training.poll()).has_value(); });
    return model.value();
}

}  // namespace

TEST_CASE("A small step lowers the loss, a large one overshoots, and undo takes either back") {
    Session session(Scene(Changes{{"model", "english-serial"}, {"backward", "on"}}));
    const auto said = [&] { return text_of(panel_drawing(Fonts(), "loss", session.view(), {400, 500})); };
    const float before = shown_loss(session);
    CHECK(shown_loss(session, {{"stepped", "on"}}) < before);
    CHECK(session.run()->before_step.value().loss == before);
    CHECK_THAT(said(), Contains("lowered"));
    CHECK(provenance_of(*session.run()).label == "After one step");
    session.undo();
    CHECK(shown_loss(session) == before);
    CHECK(shown_loss(session, {{"stepped", "on"}, {"step_rate", "1"}}) > before);
    CHECK_THAT(said(), Contains("overshot"));
}

TEST_CASE("The nudged weight is the inspected one, and its curve is the loss of the edited model") {
    Session session(
        Scene(Changes{{"model", "serial"}, {"backward", "on"}, {"cell", "grad.layer1.ffn.up.weight[0,2,3]"}}));
    const CellRef weight = weight_to_nudge(session.view());
    CHECK(address_of(session.view().graph(), weight) == "layer1.ffn.up.weight[0,2,3]");
    const std::vector<double> losses = *nudged_losses(session.view(), weight).value;
    CHECK(losses[max_nudge_tenths] == Approx(shown_loss(session)));

    const std::string edit = "layer1.ffn.up.weight[0,2,3]=" + std::to_string(session.view().value(weight) + 1);
    const Session edited(Scene(Changes{{"model", "serial"}, {"edits", edit}}));
    CHECK(losses.back() == Approx(prompt_loss(edited.run()->inference)));
}

TEST_CASE("Every step of the backward pass has its words and its place in the dataflow") {
    const std::string wiring = GENERATE("block=serial", "block=parallel", "devices=2", "head_mode=loop",
                                        "projection=fused", "experts=4", "latent_rank=4");
    Session session(Scene(Changes{{"model", "looped"},
                                  {"loops", "2"},
                                  {"backward", "on"},
                                  {"fold", "ops"},
                                  {wiring.substr(0, wiring.find('=')), wiring.substr(wiring.find('=') + 1)}}));
    const Graph& graph = session.view().graph();
    const Range steps = steps_in(graph, graph.backward.value().nodes);
    const Fonts fonts;
    for (Index step = steps.first; step < steps.end(); ++step) {
        session.apply(move_to(session.view(), step));
        const View view = session.view();
        INFO(wiring << ": " << view.cursor().name);
        REQUIRE(view.focus.step == step);
        CHECK(sentence_of(view.run, view.focus.cursor).ends_with('.'));
        const FlowLayout layout = layout_flow(view, Fold::Ops);
        CHECK((layout.loop_norm == cursor_in_flow(view) ||
               std::ranges::any_of(layout.boxes, [&](const FlowBox& box) { return holds_cursor(view, box); })));
        if (step % 40 != 0) continue;
        for (const char* figure : {"loss", "gradient-paths", "inspector", "dataflow"})
            CHECK(layout_faults(fonts, panel_drawing(fonts, figure, view, {520, 400}), 520) ==
                  std::vector<std::string>{});
    }
}

TEST_CASE("A bias is not shown as a branch, and a puzzle's loss is not taken for its score") {
    const Session split(Scene(Changes{{"model", "parallel"}, {"backward", "on"}, {"devices", "2"}}));
    CHECK_THAT(text_of(panel_drawing(Fonts(), "gradient-paths", split.view(), {520, 400})),
               Catch::Matches(".*stream y \\S+ handed to both \\S+ carried past.*"));

    const Session cups(Scene(Changes{{"model", "cups-4"}, {"backward", "on"}}));
    for (const char* figure : {"loss", "rewire"}) {
        const std::string text = text_of(panel_drawing(Fonts(), figure, cups.view(), {1400, 600}));
        CHECK_THAT(text, Contains("Open the English model") && !Contains("can be made parallel"));
    }
}

TEST_CASE("A snapshot is the model at that step, in the run, its score and a shared scene") {
    Library library;
    library.add(trained_for(80));
    Session session(Scene(Changes{{"model", "run-1"}}), library);
    const ModelPtr model = session.run()->request.source;
    REQUIRE(snapshots_of(*model).size() == 40);
    const double finished = task_score(*session.run(), nullptr).value->loss;

    REQUIRE(session.apply(changes_to_snapshot(*session.run(), 0)));
    CHECK(provenance_of(*session.run()).label == "At step 0");
    CHECK(session.run()->trace().weights().at("embed.tokens")->values ==
          starting_weights(model->model.spec, model->task->recipe).at("embed.tokens")->values);
    CHECK(task_score(*session.run(), nullptr).value->loss > finished);
    CHECK_THAT(text_of(panel_drawing(Fonts(), "snapshots", session.view(), {600, 300})), Contains("Step 0 of 80"));

    const Session elsewhere(with_models_carried(library, session.scene()));
    CHECK(std::ranges::equal(elsewhere.run()->inference.logits(), session.run()->inference.logits()));
    CHECK_FALSE(with_runs_located(library, session.scene()).has(setting_named("snapshot")));
    CHECK_FALSE(session.apply({{"snapshot", "41"}}));
}

TEST_CASE("Snapshots keep within their memory") {
    TrainingSetup setup(task_to_train(Scene(Changes{{"train_task", "xor"}})));
    setup.spec.ffn_width = 40'000;
    setup.recipe.steps = 20;
    setup.recipe.batch = 1;
    std::vector<Snapshot> snapshots;
    for (Trainer trainer(setup); !trainer.finished(); trainer.step().finish()) take_snapshot_if_due(trainer, snapshots);
    const Index bytes = 4 * count_parameters(setup.spec);
    REQUIRE(20 * bytes > max_snapshot_bytes);
    CHECK(snapshots.size() > 1);
    CHECK(std::ssize(snapshots) * bytes <= max_snapshot_bytes);
}
