#include <fmt/core.h>

#include <cstring>

#include "app/draw/export/raster.h"
#include "app/model_files/model_folder.h"
#include "app/session/runs/tensor_files.h"
#include "app/session/scene/scene_file.h"
#include "app/session/session.h"
#include "app/session/settings/settings.h"
#include "app/session/user_state/user_state.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using Catch::Contains;

TEST_CASE("A saved scene gives identical logits and view") {
    const ScratchFolder folder;
    const Session first(read_scene(BLOCKSCOPE_TEST_DIR "/samples/scene-v1.toml")
                            .with({{"temperature", "0.7"},
                                   {"zoom", "1.25"},
                                   {"token", "3"},
                                   {"cell", "logits[0,8,4] > final_norm[0,8,2]@2"},
                                   {"prompt", " it's 1 "}}));
    write_scene(first.scene(), folder / "leçon.toml");
    const Session second(read_scene(folder / "leçon.toml"));

    CHECK(second.scene() == first.scene());
    CHECK(std::ranges::equal(second.view().run.inference.logits(), first.view().run.inference.logits()));
    const Fonts fonts;
    for (const std::string figure : {"dataflow", "heads", "residual", "cache", "inspector", "output"}) {
        const auto pixels = [&](const Session& session) {
            Raster raster({400, 300}, 0.5F, {}, fonts);
            raster.paint(testing::panel_drawing(fonts, figure, session.view(), {400, 300})).finish();
            return raster.pixels;
        };
        CHECK((pixels(first) == pixels(second)));
    }
}

TEST_CASE("Any value of any setting survives being written as text") {
    Random random(GENERATE(range(0, 30)));
    const std::vector<std::string> pieces{"\"", "\\", "'", "\n", "\t", "#", "é", "猫", "[", "1", "=", "a b", "\x7F"};
    Scene scene(Changes{{"model", "six"}});
    for (const Setting& setting : all_settings()) {
        if (setting.key == "model" || setting.group == Group::Appearance || random.below(2) == 0) continue;
        std::string value;
        for (int i = 0; i < 4; ++i) value += pieces[random.below(std::ssize(pieces))];
        if (setting.kind == Setting::Kind::Choice) value = setting.choices[random.below(std::ssize(setting.choices))];
        if (setting.kind == Setting::Kind::Integer)
            value = std::to_string(static_cast<Index>(std::min(setting.max, setting.min + 12345678901.0)));
        if (setting.kind == Setting::Kind::Real)
            value = fmt::format(
                "{}", setting.min + (std::min(setting.max, 1e30) - setting.min) * (0.1 + 0.8 * random.uniform()));
        scene.set({setting.key, value});
    }
    CHECK(parse_scene(scene_text(scene), "text") == scene);
}

TEST_CASE("A scene and the model folder beside it can be moved together") {
    const ScratchFolder folder;
    save_model(Library().open("xor-serial")->model, folder / "old/six");
    write_scene(Scene(Changes{{"model", (folder / "old/six").string()}}), folder / "old/scene.toml");
    std::filesystem::rename(folder / "old", folder / "new");
    CHECK(Session(read_scene(folder / "new/scene.toml")).view().run.source().task->name == "xor");
}

TEST_CASE("The user state keeps the last scene and recent files, and sets a damaged scene aside") {
    const ScratchFolder folder;
    const UserState user_state(folder / "data");
    CHECK_FALSE(user_state.last_scene());
    const Scene scene(Changes{{"model", "six"}, {"theme", "dark"}});
    user_state.keep_scene(scene);
    CHECK(user_state.last_scene() == scene);

    folder.write("data/last-scene.toml", "loops = ");
    CHECK_THROWS_WITH(user_state.last_scene(), Contains("line 1") && Contains("last-scene.unreadable.toml"));
    CHECK(folder.read("data/last-scene.unreadable.toml") == "loops = ");

    folder.write("data/recent.toml", "files = [");
    CHECK_THROWS_WITH(user_state.recent_files(), Contains("recent.unreadable.toml"));
    CHECK(user_state.recent_files().empty());

    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/samples/recent-v1.toml", folder / "data/recent.toml");
    user_state.note_recent("/scenes/b \"2\".toml");
    user_state.note_recent("/scenes/é.toml");
    CHECK(user_state.recent_files() ==
          std::vector<std::string>{"/scenes/é.toml", "/scenes/b \"2\".toml", "/scenes/a.toml"});
}

TEST_CASE("Text in a CSV file is never a formula") {
    CHECK(csv_text("cat") == "cat");
    CHECK(csv_text("=1+1") == "'=1+1");
    CHECK(csv_text(" @x") == "' @x");
    CHECK(csv_text("-a,\"b\"") == "\"'-a,\"\"b\"\"\"");
}

TEST_CASE("An exported tensor holds the trace's own numbers") {
    const Session session(Scene(Changes{{"model", "xor-serial"}}));
    const Run& run = session.view().run;
    const NodeId id = run.graph().find(0, "pass1.layer1.attn.scores").value();
    const float score = run.trace()[id].at({0, 2, 1});

    const std::string csv = tensor_csv(run, id);
    const std::vector<std::string_view> lines = split(csv, "\n");
    CHECK(lines.at(0) == "\xEF\xBB\xBFhead,token,text,key 1,key 2,key 3");
    CHECK(lines.at(1).ends_with(",,"));
    CHECK(lines.at(3).starts_with("1,3,'=,"));
    CHECK(static_cast<float>(parse_real(split(lines.at(3), ",").at(4)).value()) == score);

    const std::string npy = tensor_npy(run.trace()[id]);
    CHECK(npy.size() == 128 + 9 * 4);
    CHECK(npy.substr(0, 10) == std::string("\x93NUMPY\x01\x00\x76\x00", 10));
    CHECK_THAT(npy, Contains("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3, 3, ), }"));
    float stored = 0;
    std::memcpy(&stored, &npy[128 + 7 * 4], 4);
    CHECK(stored == score);
}

TEST_CASE("The raster fills, strokes and clips at its scale") {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 20, 20});
    const Colour red = rgb(0xFF0000);
    const Colour paper = rgb(0xFFFFFF);
    canvas.fill({1, 1, 4, 4}, red);
    canvas.outline({10, 1, 8, 8}, red, 1);
    canvas.polygon({{0, 10}, {8, 10}, {0, 18}}, red);
    canvas.clip_to({10, 10, 5, 10});
    canvas.line({{10, 15}, {20, 15}}, red, 2);

    Raster raster({20, 20}, 2, paper, fonts);
    raster.paint(canvas.drawing).finish();
    const auto at = [&](int x, int y) { return raster.pixels.at(y * 40 + x); };
    for (const auto& [x, y] : {std::pair{2, 2}, {9, 9}, {20, 10}, {3, 23}, {29, 30}}) CHECK(at(x, y) == red);
    for (const auto& [x, y] : {std::pair{1, 2}, {10, 9}, {28, 10}, {13, 33}, {30, 30}}) CHECK(at(x, y) == paper);
}
