#include "app/platform/environment.h"
#include "app/platform/files.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/model_settings.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"

namespace blockscope {

TEST_CASE("Drives and network shares are whole paths, however they are typed", "[windows]") {
    CHECK(Path(R"(C:\Users\Zoë 模型/a.toml)").string() == "C:/Users/Zoë 模型/a.toml");
    CHECK((Path("C:/a") / R"(D:\b)").string() == "D:/b");
    CHECK_FALSE(path_inside("C:/a", "D:/a/b"));

    const Path share = R"(\\server\share\a\..\b\c)";
    CHECK(share.is_absolute());
    CHECK(share.lexically_normal().string() == "//server/share/b/c");
    CHECK(share.lexically_normal().parent_path().string() == "//server/share/b");
    CHECK((Path("C:/a") / share).string() == share.string());
    CHECK(absolute(share).string() == "//server/share/b/c");
    CHECK(path_inside("//server/share/b", share).value().string() == "c");

    CHECK(parse_scene(R"(model = 'D:\models\gpt2')", "scene", "C:/a").get(setting::model) == "D:/models/gpt2");
    CHECK(parse_scene(R"(model = '\\server\share\m')", "scene", "//SERVER/a").get(setting::model) ==
          "//server/share/m");
}

TEST_CASE("A file cannot name a server that it is not on", "[windows]") {
    const std::string line = GENERATE(R"(model = '\\server\a')", "model = '//server/a'", R"(cost_model = '/\server\a')",
                                      "compare = 'model=//server/a'", "train_text = '//server/a'",
                                      "course = '//server/a'", "assignment = '//?/UNC/server/a'");
    for (const Path folder : {"", "C:/a", "//server2/a"})
        CHECK_THAT(refusal_of([&] { parse_received_scene(line, "scene", folder); }),
                   Catch::Contains("on another computer"));
    CHECK_NOTHROW(parse_received_scene(line, "last scene", user_data_folder()));
    if (line.find("UNC") == std::string::npos) CHECK_NOTHROW(parse_received_scene(line, "scene", "//SERVER/b"));
}

TEST_CASE("Files are kept on a network share", "[windows]") {
    const Path share = environment_variable("BLOCKSCOPE_TEST_SHARE").value_or("");
    REQUIRE(share.string().starts_with("//"));
    make_folder(share / "a/b");
    const FileLock lock(share / "lock", {});
    write_file_atomically(share / "a/b/c", "text");
    CHECK(read_text_file(list_folder(share / "a/b").at(0)) == "text");
    CHECK_FALSE(remove_with_contents(share / "a"));
}

TEST_CASE("A file that Windows will not replace stays whole, with nothing beside it", "[windows]") {
    using Catch::Contains;
    const ScratchFolder folder;
    const Path file = folder.write("marks.csv", "earlier");
    {
        // As a spreadsheet holds it.
        const std::ifstream held(file.native());
        CHECK_THAT(refusal_of([&] { write_file_atomically(file, "later"); }), Contains("open in another program"));
    }
    CHECK_THAT(refusal_of([&] { write_file_atomically(folder / "marks.csv:week 1", ""); }), Contains("none of :"));
    CHECK_THROWS_AS(refuse_to_replace_input(folder / "MARKS.CSV", {&file, 1}), InputError);
    write_file_atomically("NUL", "unwanted");
    CHECK(folder.read("marks.csv") == "earlier");
    CHECK(folder.entries() == 1);
}

}  // namespace blockscope
