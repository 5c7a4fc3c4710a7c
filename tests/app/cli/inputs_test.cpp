#include "app/model_files/model_folder.h"
#include "app/session/models/library.h"
#include "support/catch.h"
#include "support/own_course.h"
#include "support/program.h"

using namespace blockscope;
using Catch::Contains;

TEST_CASE("No command replaces a file that it reads", "[cli]") {
    namespace fs = std::filesystem;
    const ScratchFolder folder;
    const auto at = [&](const char* name) { return (folder / name).string(); };
    write_own_course(folder, "course");
    fs::create_directory(folder / "class");
    fs::copy(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v1.json", folder / "class/a.json");
    fs::copy(BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml", folder / "week.toml");
    fs::create_symlink(folder / "week.toml", folder / "link.html");
    folder.write("class/wrong.csv", "a student's wrong file");
    folder.write("scene.svg", "model = 'six'");
    folder.write("scene.csv", "model = 'six'");
    save_model(Library().open("xor-serial")->model, folder / "model");

    const auto refused = [&](std::vector<std::string> words, const char* input) {
        INFO(words.front() << " over " << input);
        const std::string before = folder.read(input);
        const testing::Outcome outcome = testing::run_blockscope(std::move(words));
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.errors, Contains("would replace"));
        CHECK(folder.read(input) == before);
    };
    for (const char* input : {"week.toml", "link.html", "class/../class/a.json", "class/wrong.csv"})
        refused({"mark", at("class"), "--assignment", at("week.toml"), "--out", at(input)}, input);
    refused({"mark", at("class"), "--course", at("course"), "--out", at("course/01-colours.md")},
            "course/01-colours.md");
    refused({"worksheet", "--assignment", at("week.toml"), "--out", at("link.html")}, "week.toml");
    refused({"figure", at("scene.svg"), "--panel", "heads", "--out", at("scene.svg")}, "scene.svg");
    refused({"export", at("scene.csv"), "--tensor", "logits", "--out", at("scene.csv")}, "scene.csv");
    refused({"export", "--model", at("model"), "--pytorch", at("model")}, "model/model.safetensors");
    refused({"--model", at("model"), "--report", at("model/config.json")}, "model/config.json");
    refused({"--screenshot", at("week.toml"), "--set", "assignment=" + at("week.toml")}, "week.toml");
    refused({"train", "--task", "text", "--text", at("model/config.json"), "--out", at("model")}, "model/config.json");

    // Its own earlier output is no input.
    for (int time = 0; time < 2; ++time) {
        const testing::Outcome outcome = testing::run_blockscope({"mark", at("class"), "--out", at("class/marks.csv")});
        CHECK_THAT(outcome.out, Contains("Marked 2 students"));
    }
}
