#include <nlohmann/json.hpp>

#include <set>
#include "engine/base/text.h"
#include "wine/wine.h"

namespace blockscope::testing {

TEST_CASE("Every exercise has the same question and answer as on Linux, for ten seeds") {
    const Wine wine;
    const nlohmann::json lessons =
        nlohmann::json::parse(run_blockscope({"lessons", "list", "--json"}).out).at("lessons");
    REQUIRE(lessons.size() > 10);
    for (const nlohmann::json& lesson : lessons) {
        for (int seed = 1; seed <= 10; ++seed) {
            const std::vector<std::string> words{"lessons",   "show",   lesson.at("id"),
                                                 "--answers", "--seed", std::to_string(seed)};
            const Outcome on_linux = run_blockscope(words);
            REQUIRE(on_linux.status == 0);
            CHECK(wine.run(words).out == on_linux.out);
        }
    }
}

TEST_CASE("Commands take any path, and say what is wrong with their exit status") {
    const Wine wine;
    const std::string model = R"(C:\users\Zoë 模型\a 😀 run)";
    std::filesystem::remove_all(wine.home / "a 😀 run");
    REQUIRE(wine.run({"train", "--task", "xor", "--steps", "5", "--out", model}).status == 0);
    const Outcome on_linux = run_blockscope({"eval", "--model", wine.home / "a 😀 run", "--json"});
    const Outcome on_windows = wine.run({"eval", "--model", model, "--json"});
    const auto logits = [](const Outcome& outcome) {
        return nlohmann::json::parse(outcome.out).at("logits").get<std::vector<double>>();
    };
    CHECK_THAT(logits(on_windows), Catch::Approx(logits(on_linux)).margin(1e-5));

    const Outcome refused = wine.run({"eval", model + "\\gone.toml"});
    CHECK(refused.status == 2);
    CHECK(refused.errors == "blockscope: C:/users/Zoë 模型/a 😀 run/gone.toml does not exist.\n");
}

TEST_CASE("The program is one windowed file that needs only what comes with Windows") {
    const Wine wine;
    const std::string headers = run_program({"x86_64-w64-mingw32-objdump", "-p", wine.program().words.back()}).out;
    CHECK_THAT(headers, Catch::Contains("(Windows GUI)"));
    std::set<std::string> libraries;
    for (const std::string_view line : split(headers, "\n")) {
        if (line.starts_with("DLL Name: ")) libraries.insert(lower_case(line.substr(line.rfind(' ') + 1)));
    }
    CHECK(libraries == std::set<std::string>{"dwrite.dll", "gdi32.dll", "kernel32.dll", "msvcrt.dll", "ole32.dll",
                                             "shell32.dll", "user32.dll", "winhttp.dll"});
}

}  // namespace blockscope::testing
