#include "app/draw/chart/chart.h"

#include "support/catch.h"

using namespace blockscope;

TEST_CASE("A chart's horizontal axis is at 0, or at the end of the range that is nearest to it", "[chart]") {
    const auto [min, max, share] = GENERATE(table<double, double, float>({{-1, 3, 0.25F}, {0, 3, 0}, {2, 3, 0}}));
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 300, 200});
    const Rect plot = draw_chart(canvas, {0, 0, 300, 200}, {{.max = 1}, {.min = min, .max = max}});
    std::vector<float> axes;
    for (const auto& mark : canvas.drawing.marks) {
        const auto* path = std::get_if<Drawing::Path>(&mark);
        if (path != nullptr && path->colour == canvas.palette.faint_ink && bounds_of(path->points).w > plot.w / 2)
            axes.push_back(path->points.back().y);
    }
    REQUIRE(axes.size() == 1);
    CHECK(axes[0] == Approx(plot.bottom() - share * plot.h));
}
