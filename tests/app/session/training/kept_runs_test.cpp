#include <thread>

#include "app/course/classroom/assignment/attached_scene.h"
#include "app/model_files/model_folder.h"
#include "app/session/compare/comparison.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/session.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/training_request.h"
#include "app/session/training/training_state.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

namespace {

NamedModel train_briefly(TrainingState& training, const Changes& changes) {
    const Scene scene = Scene(changes).with({{"train_steps", "3"}});
    Scheduler scheduler;
    training.start(scheduler, setup_to_train(scene, task_to_train(scene)), scene.get(setting::train_text));
    for (;; std::this_thread::yield()) {
        if (std::optional<NamedModel> model = training.poll(); model || !training.busy()) return model.value();
    }
}

std::vector<float> last_logits(const Scene& scene, const Library& library = {}) {
    const Session session(scene, library);
    const auto values = session.run()->trace()[session.run()->graph().calls.back().logits].values();
    return {values.begin(), values.end()};
}

}  // namespace

TEST_CASE("Finished runs are kept, each window's under its own number", "[training]") {
    const ScratchFolder data;
    std::string words;
    for (int i = 0; i < 40; ++i) words += "the cat sat on the mat\n";
    const std::filesystem::path text = data.write("cat.txt", words);
    TrainingState one(data.path);
    TrainingState other(data.path);
    const NamedModel first = train_briefly(one, {{"train_task", "xor"}, {"train_set", "block=parallel"}});
    const NamedModel second = train_briefly(other, {{"train_task", "text"}, {"train_text", text.string()}});
    CHECK(second.name == "run-2");
    std::filesystem::remove(text);

    TrainingState later(data.path);
    CHECK(later.open_kept_runs().empty());
    REQUIRE(later.runs().size() == 2);
    CHECK(later.runs()[0].named_model().title == first.title);
    CHECK(later.runs()[0].progress.curve.back().loss == one.runs()[0].progress.curve.back().loss);
    CHECK(later.runs()[1].named_model().description == second.description);
    CHECK(later.runs()[1].progress.model->weights.at("embed.tokens")->values ==
          second.model.weights.at("embed.tokens")->values);

    // A run that is trained again from another takes its text along, and is kept even if that one has gone.
    CHECK(later.kept().reserve(1, later.kept().folder_of(2)) == 3);
    CHECK(data.read("runs/run-3/text/cat.txt") == words);
    later.kept().remove(2);
    CHECK(later.kept().reserve(1, later.kept().folder_of(2)) == 4);
    CHECK(KeptRuns(data.path).numbers() == std::vector<Index>{1});
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/run-v1.json", data / "runs/run-1/run.json",
                          std::filesystem::copy_options::overwrite_existing);
    CHECK(KeptRuns(data.path).read(1).progress.curve.at(1).loss == 1.25);
    data.write("runs/run-1/run.json", "{");
    CHECK_THAT(TrainingState(data.path).open_kept_runs().at(0), Contains("Run 1") && Contains("run.json"));
}

TEST_CASE("A scene carries the runs that it names, and no path", "[training]") {
    const ScratchFolder data;
    Library library;
    TrainingState training(data.path);
    library.add(train_briefly(training, {{"train_task", "xor"}}));
    library.add(train_briefly(training, {{"train_task", "xor"}, {"train_seed", "2"}}));
    const Scene scene(Changes{{"model", "run-1"}, {"compare", "model=run-2"}});
    const std::vector<float> expected = last_logits(scene, library);
    CHECK(last_logits(with_runs_located(library, scene)) == expected);

    const ScratchFolder elsewhere;
    write_scene(with_models_carried(library, scene, elsewhere.path), elsewhere / "scene.toml");
    const std::string text = elsewhere.read("scene.toml");
    CHECK_THAT(text, !Contains("modèle") && !Contains("run-"));
    const Scene read = read_scene(elsewhere / "scene.toml");
    CHECK(last_logits(read) == expected);
    CHECK(Session(read).run()->with_b->other->source().model.training.value().seed == 2);
    CHECK(testing::run_blockscope({"cost", (elsewhere / "scene.toml").string(), "--context", "2"}).status == 0);

    // Saved again by whoever received it, it is the same file.
    Session received(read);
    CHECK(scene_text(with_models_carried(received.library(), received.scene())) == text);

    std::string damaged = read.get(setting::model_data);
    damaged.erase(100, 4);
    CHECK_THROWS_WITH(Session(read.with({{"model_data", damaged}})), Contains("cut short or changed"));
}

TEST_CASE("Work that leaves the computer names none of its folders", "[training]") {
    const ScratchFolder folder;
    save_model(Library().open("xor-serial")->model, folder / "mine");
    Progress progress;
    for (const char* name : {"mine", "run-1"}) {
        const Scene scene(Changes{{"model", (folder / name).string()}, {"train_text", (folder / "t.txt").string()}});
        progress.explanations[{name}].scene = scene_text(scene);
    }
    const Progress sent = without_own_paths(progress);
    for (const auto& entry : sent.explanations) CHECK_THAT(entry.second.scene, !Contains("modèle"));
    CHECK(last_logits(parse_scene(sent.explanations.at({"mine"}).scene, "scene")) ==
          last_logits(Scene(Changes{{"model", "xor-serial"}})));
}
