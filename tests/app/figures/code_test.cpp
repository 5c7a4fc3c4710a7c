#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"

namespace blockscope {
namespace {

TEST_CASE("The Code figure follows the lit line, and a click on the next one moves the cursor") {
    Session session(Scene(Changes{{"model", "six"}, {"step", "pass1.layer1.attn.pattern"}}));
    const Drawing drawing = testing::panel_drawing(Fonts(), "code", session.view(), {900, 400});
    REQUIRE(drawing.followed);
    const Point lit = drawing.followed.value_or(Rect{}).centre();
    Changes click;
    for (const Drawing::Region& region : drawing.regions) {
        const Point below{lit.x, lit.y + region.rect.h};
        if (region.rect.contains(below)) click = region.at(below).changes;
    }
    session.apply(click);
    CHECK(session.view().cursor().name == "pass1.layer1.attn.mix");
}

TEST_CASE("The Code figure fits a narrow panel, and says what cannot be exported") {
    const Fonts fonts;
    Session session(Scene(Changes{{"model", "looped"}, {"experts", "4"}}));
    CHECK(testing::layout_faults(fonts, testing::panel_drawing(fonts, "code", session.view(), {240, 400}), 240) ==
          std::vector<std::string>{});
    session.apply({{"mute", "layer1.ffn"}});
    CHECK_THAT(testing::text_of(testing::panel_drawing(fonts, "code", session.view(), {900, 400})),
               Catch::Contains("mute=layer1.ffn"));
}

}  // namespace
}  // namespace blockscope
