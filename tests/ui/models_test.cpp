#include <filesystem>
#include <fstream>

#include "support/catch.h"
#include "support/forms.h"

using blockscope::testing::Driver;

namespace {

constexpr const char* tiny_checkpoint = BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2";

void choose_folder_at_home(Driver& window, const std::string& name) {
    window.click("File");
    window.click("File: Open a model…");
    give_path(window, "Choose a folder", name);
}

}  // namespace

TEST_CASE("A cached checkpoint opens from the card, and its vocabulary is searched") {
    namespace fs = std::filesystem;
    Driver window({"--model", "six"});
    const fs::path cached = window.folder() / "home/.cache/huggingface/hub/models--tiny--gpt2";
    fs::create_directories(cached / "refs");
    fs::create_directories(cached / "snapshots");
    fs::copy(tiny_checkpoint, cached / "snapshots/abc");
    std::ofstream(cached / "refs/main") << "abc";

    window.click("File");
    window.click("File: Open a model…");
    CHECK(window.shows("Get… GPT-2"));
    window.click("Open tiny/gpt2");
    window.wait_for("Takes ids");
    CHECK(window.setting("model") == (cached / "snapshots/abc").string());

    window.press({"ctrl+f"});
    window.type("17");
    window.click("found: 17");
    CHECK(window.setting("logit") == "17");
    CHECK_FALSE(window.shows("token search"));
}

TEST_CASE("A bad folder leaves the scene, and a lone config shows its cost and dataflow") {
    namespace fs = std::filesystem;
    Driver window({"--model", "six"});
    fs::create_directory(window.folder() / "home/model");
    fs::copy(fs::path(tiny_checkpoint) / "config.json", window.folder() / "home/model");
    const fs::path weights = window.folder().write("home/model/model.safetensors", "cut");
    choose_folder_at_home(window, "model");
    window.wait_for("Dismiss");
    CHECK_THAT(window.state("problem"), Catch::Contains("model.safetensors"));
    CHECK(window.setting("model") == "six");

    fs::remove(weights);
    window.click("Dismiss");
    choose_folder_at_home(window, "model");
    window.wait_for("Show its dataflow");
    window.click("Show its dataflow");
    CHECK(window.shows("shapes: fold=ops"));
}
