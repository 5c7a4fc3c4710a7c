// After a change that is meant to show, renew the stored pictures and look at them:
//     build/ui_tests "[renew]"
#include <fstream>
#include <map>

#include "app/platform/files.h"
#include "support/catch.h"
#include "ui/own_tokens.h"
#include "ui/picture.h"

using namespace blockscope::testing;

namespace {

constexpr const char* stored_pictures = BLOCKSCOPE_TEST_DIR "/ui/pictures/";

/// With no system fonts, so that it is the same on every computer.
class Studio {
public:
    Studio() { server_.hide_system_fonts(); }

    Picture take(const std::string& name, const std::vector<std::string>& more = {}) const {
        std::vector<std::string> arguments = scenes.at(name);
        arguments.insert(arguments.end(), more.begin(), more.end());
        return screenshot(server_, "960x600", arguments);
    }

private:
    XServer server_{"960x600"};

public:
    const std::map<std::string, std::vector<std::string>> scenes{
        {"start", {}},
        {"explore", {"--model", "six"}},
        {"residual-dark", {"--model", "six", "--set", "theme=dark", "--set", "maximised=residual"}},
        {"lesson", {"--set", "page=lessons", "--set", "lesson=04-columns", "--set", "lesson_step=1"}},
        {"code-points",
         {"--model", model_with_tokens(server_.folder, {"日本", "한", "ไทย", "🦊", "\n"}), "--prompt",
          "日本한\nไทย🦊", "--set", "maximised=output"}},
    };
};

Picture stored_picture(const std::string& name) {
    std::ostringstream bytes;
    bytes << std::ifstream(stored_pictures + name + ".png", std::ios::binary).rdbuf();
    return Picture(bytes.str());
}

/// Renderers round differently, and may give a pixel on an edge to either side. One changed digit is more than that,
/// and so is a slightly different shade over any box.
bool look_alike(const Picture& a, const Picture& b) {
    return pixels_apart(a, b, 64, 0, a.height) <= 8 && pixels_apart(a, b, 4, 0, a.height) <= 400;
}

}  // namespace

TEST_CASE("The window looks like its stored pictures", "[pictures]") {
    const Studio studio;
    for (const auto& [name, arguments] : studio.scenes) {
        const Picture now = studio.take(name);
        const bool alike = look_alike(now, stored_picture(name));
        const auto kept = std::filesystem::path(BLOCKSCOPE_PROGRAM).replace_filename("changed-" + name + ".png");
        if (!alike) blockscope::write_file_atomically(kept, now.png);
        INFO("Compare " << kept << " with " << stored_pictures << name << ".png");
        CHECK(alike);
    }
}

TEST_CASE("A small real change does not pass for a stored picture", "[pictures]") {
    const Studio studio;
    // This changes one digit in the bottom bar.
    CHECK_FALSE(look_alike(studio.take("explore", {"--set", "speed=8"}), stored_picture("explore")));

    const Picture stored = stored_picture("explore");
    Picture shaded = stored;
    for (int at = 0; at < 3 * stored.width; ++at) shaded.channels[at] -= 6;
    CHECK_FALSE(look_alike(shaded, stored));
}

TEST_CASE("Renew the stored pictures", "[.renew]") {
    const Studio studio;
    for (const auto& [name, arguments] : studio.scenes)
        blockscope::write_file_atomically(stored_pictures + name + ".png", studio.take(name).png);
}
