#include "app/session/scene/scene_link.h"

#include "app/session/scene/scene_file.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace blockscope {

TEST_CASE("A link is the scene, URL-encoded, without the reader's own settings", "[link]") {
    const Scene scene({{"model", "six"},
                       {"block", "parallel"},
                       {"prompt", "a&b =ë."},
                       {"theme", "dark"},
                       {"assignment", "/home/a.toml"}});
    CHECK(scene_link(scene, "https://example.org/b.html") ==
          "https://example.org/b.html#model=six&prompt=a%26b%20%3D%C3%AB%2E&block=parallel");
    CHECK(scene_of_link(" b.html#Model=six&&prompt=a+b%2b&version=1&\r\n") ==
          Scene({{"model", "six"}, {"prompt", "a b+"}}));
    CHECK(scene_of_link("#lesson=3").is(setting::page, "lessons"));
    CHECK(scene_of_link("#lesson=3&page=explore").is(setting::page, "explore"));
}

TEST_CASE("Any prompt survives a link", "[link]") {
    constexpr std::u32string_view characters = U"ab #&=%+?/\\\"'<>.\n\té模😀";
    Random random(1, "links");
    for (int trial = 0; trial < 200; ++trial) {
        std::string prompt = "x";
        for (int i = 0; i < trial % 12; ++i) prompt += to_utf8(characters[random.bits() % characters.size()]);
        const Scene scene({{"model", "six"}, {"prompt", prompt}});
        const std::string link = scene_link(scene, "blockscope.html");
        REQUIRE(is_scene_link(link));
        REQUIRE(scene_of_link(link) == scene);
        REQUIRE_FALSE(is_scene_link(scene_text(scene)));
    }
}

TEST_CASE("A link is told from a line of a scene", "[link]") {
    for (const char* link :
         {"#model=six", "https://a.org/b.html?id=3#model=six\n", "file:///C:/My Files/b.html#loops=2"})
        CHECK(is_scene_link(link));
    for (const char* line :
         {"loops = 2 #was=3", "prompt=\"http://a.org/#b=c\"", "# A scene, loops=2", "model = \"six\""})
        CHECK_FALSE(is_scene_link(line));
}

TEST_CASE("A bad link is refused with its cause", "[link]") {
    const auto refusal = [](const std::string& link) { return refusal_of([&] { scene_of_link(link); }); };
    using Catch::Contains;
    CHECK_THAT(refusal("#model=six&loops"), Contains("\"loops\" has no ="));
    CHECK_THAT(refusal("#loops=2&Loops=3"), Contains("twice"));
    CHECK_THAT(refusal("#prompt=a%2"), Contains("In prompt, a % lacks"));
    CHECK_THAT(refusal("#prompt=%C3"), Contains("not UTF-8"));
    CHECK_THAT(refusal("#version=2"), Contains("up to version 1"));
    CHECK_THAT(refusal("#prompt=" + std::string(max_link_characters, 'a')), Contains("limit of 1,000,000"));
    for (const char* file :
         {"model=/home/run", "course=mine", "assignment=a.toml", "train_text=a.txt", "check_file=a.npz",
          "cost_model=../x", "compare=model%3D/home/run", "model=models--a--b/../../x"})
        CHECK_THAT(refusal(std::string("#") + file), Contains("cannot name a file"));
    CHECK_THAT(refusal_of([] {
                   scene_link(Scene({{"page", "lessons"}, {"course", "/home/mine"}}), "");
               }),
               Contains("Save it as a file instead"));
}

TEST_CASE("A link does not give away where the checked file lies") {
    const std::string link =
        scene_link(Scene(Changes{{"model", "six"}, {"check_file", "/home/ada/mine.npz"}}), "page.html");
    CHECK(link == "page.html#model=six");
}

}  // namespace blockscope
