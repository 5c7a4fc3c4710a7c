#include "support/catch.h"
#include "support/driver.h"
#include "ui/own_tokens.h"
#include "ui/picture.h"

using namespace blockscope::testing;

TEST_CASE("A prompt keeps its emoji and line ends through a click, an edit, a copy and a paste", "[text]") {
    const blockscope::ScratchFolder folder;
    const std::string model = model_with_tokens(folder, {"🦊", "日本", "\n", "\t", "↵"});
    Driver window({"--model", model, "--prompt", "🦊\n日本"});
    window.click("prompt");
    CHECK(window.setting("prompt") == "🦊\n日本");
    window.press({"End", "a", "Home", "Right", "Right", "b"});
    CHECK(window.setting("prompt") == "🦊\nb日本a");
    window.press({"ctrl+a", "ctrl+c"});
    CHECK(window.clipboard() == "🦊\nb日本a");

    // The sign for a line end is a character too, and stays one.
    window.paste("a↵\r\n\tb🦊\n");
    CHECK(window.setting("prompt") == "a↵\n\tb🦊\n");
    window.press({"BackSpace", "BackSpace", "Return"});
    CHECK(window.setting("prompt") == "a↵\n\tb");
    CHECK(window.state("problem").empty());
}

TEST_CASE("A name and an essay in any script are handed in as they were written", "[text]") {
    Driver window({BLOCKSCOPE_TEST_DIR "/samples/assignment-v1.toml"});
    window.click("student name");
    window.paste("𠮷田\n🦊\n");
    window.press({"Return"});
    window.click("question 1");
    for (int page = 0; page < 3; ++page) window.click("homework Next");
    window.click("explanation");
    window.paste("한글 🐙\r\n\tไทย");
    window.press({"Return", "x"});
    window.click("homework Next");
    window.click("Export to hand in");
    window.click("dialog home");
    window.click("dialog name");
    window.press({"ctrl+a"});
    window.paste("🦊.json");
    window.press({"Return"});

    const std::string handed = nlohmann::json::parse(window.folder().read("home/🦊.json")).dump();
    CHECK_THAT(handed, Catch::Contains(R"("𠮷田 🦊")") && Catch::Contains(R"("한글 🐙\n\tไทย\nx")"));
}

TEST_CASE("Different characters look different in widgets and figures, with system fonts or without", "[text]") {
    XServer server("1280x720");
    const auto showing = [&](const std::string& token) {
        return screenshot(server, "1280x720",
                          {"--model", model_with_tokens(server.folder, {token}), "--prompt", token});
    };
    // The prompt's box is in the top bars, and the token labels the figures below.
    const auto differ = [](const Picture& a, const Picture& b) {
        return pixels_apart(a, b, 32, 0, 74) > 10 && pixels_apart(a, b, 32, 74, a.height) > 10;
    };
    const std::vector<std::string> tokens{"日本", "中国", "🦊🐢", "🐙🦀"};
    std::vector<Picture> pictures;
    for (const bool hidden : {false, true}) {
        if (hidden) server.hide_system_fonts();
        for (const std::string& token : tokens) pictures.push_back(showing(token));
    }
    for (std::size_t a = 0; a < pictures.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            CAPTURE(a, b);
            CHECK(differ(pictures[a], pictures[b]));
        }
    }
}

TEST_CASE("The system's fonts are not read until a character needs them", "[text]") {
    const XServer server("1280x720");
    const std::string model = model_with_tokens(server.folder, {"日本"});
    const auto files_opened = [&](const std::string& chosen) {
        const Outcome outcome = server.run({"strace", "-f", "-e", "trace=openat", BLOCKSCOPE_PROGRAM, "--screenshot",
                                            server.folder / "shot.png", "--model", chosen, "--prompt",
                                            chosen == model ? "日本" : "the cat"});
        REQUIRE(outcome.status == 0);
        return outcome.errors;
    };
    CHECK_THAT(files_opened("six"), !Catch::Contains("/fonts"));
    CHECK_THAT(files_opened(model), Catch::Contains("/fonts"));
}
