#include <sstream>

#include "support/catch.h"
#include "support/forms.h"

using blockscope::testing::Driver;

namespace {

/// The system calls of some kinds that the window's own thread makes once it is on screen.
class CallLog {
public:
    CallLog(Driver& window, const std::vector<std::string>& arguments, const std::string& kinds) : window_(window) {
        window.restart(arguments, {"strace", "-D", "-o", (window.folder() / "calls").string(), "-e", "trace=" + kinds});
        start_ = window.folder().read("calls").size();
        REQUIRE(start_ > 0);
    }

    std::vector<std::string> calls() const {
        std::vector<std::string> lines;
        std::istringstream log(window_.folder().read("calls").substr(start_));
        for (std::string line; std::getline(log, line);) lines.push_back(line);
        return lines;
    }

private:
    const Driver& window_;
    std::size_t start_ = 0;
};

void train_and_open(Driver& window) {
    window.click("page compare");
    window.click("page train");
    window.click("Start training");
    window.wait_for("open run 1");
    give_path(window, "save run 1", "model");
    window.click("open run 1");
}

}  // namespace

TEST_CASE("With threads, the window's own never touches the user's files", "[threads]") {
    Driver window;
    const std::string assignment = BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml";
    const CallLog log(window, {"--set", "train_task=xor"}, "%file");
    train_and_open(window);
    for (const auto& [key, path] : {std::pair<std::string, std::string>{"ctrl+s", "scene.toml"},
                                    {"ctrl+o", "model/config.json"},
                                    {"ctrl+o", "scene.toml"},
                                    {"ctrl+o", BLOCKSCOPE_TEST_DIR "/app/course/samples/"},
                                    {"ctrl+o", assignment}}) {
        window.press({key});
        answer_dialog(window, path);
        if (path.ends_with('/')) window.click("dialog cancel");
    }
    fill_in(window, "student name", "Student");
    window.click("question 3");
    fill_in(window, "answer", "3");
    window.click("homework Next");
    window.click("explanation");
    window.type("Words");
    window.paste("模型");
    window.click("homework Next");
    give_path(window, "Export to hand in", "work.json");
    window.click("Close assignment");
    fill_in(window, "assignment title", "Week 1");
    window.click("page lessons");
    window.click("Resume");
    window.press({"ctrl+d"});
    window.click("File");
    window.click("File: Copy link");
    window.wait_for_file("home/.local/share/blockscope/collected.json", "steps");
    CHECK_THAT(window.folder().read("home/work.json"), Catch::Contains("Words"));

    std::vector<std::string> calls = log.calls();
    // The report is written by that thread, and the graphics driver keeps its shaders in the home folder.
    REQUIRE_FALSE(calls.empty());
    std::erase_if(calls, [](const std::string& call) {
        const auto names = [&](const char* part) { return call.find(part) != std::string::npos; };
        return names("mesa") || !(names("/home") || names("fonts") || names(BLOCKSCOPE_TEST_DIR));
    });
    CHECK(calls == std::vector<std::string>{});
}

TEST_CASE("Without threads, a model is trained, saved and scored, and none is started", "[threads]") {
    Driver window;
    const CallLog log(window, {"--no-threads", "--set", "train_task=xor"}, "clone,clone3");
    train_and_open(window);
    window.click("page compare");
    CHECK(window.setting("model") == "run-1");
    CHECK_FALSE(window.folder().read("home/model/model.safetensors").empty());
    CHECK(log.calls() == std::vector<std::string>{});
}
