#include "app/figures/compare/compare_figures.h"

#include <cmath>

#include "app/figures/common/captions.h"
#include "app/figures/registry/figure.h"
#include "app/session/compare/interventions.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {

float reduction_to_fit(const View& view, Rect area, float width) {
    const auto unscaled = static_cast<float>(1 / view.scene.get(setting::scale));
    return std::min(1.0F, std::max(std::floor(area.w / width * 16) / 16, unscaled));
}

std::vector<Figure> compare_figures() {
    return {
        {"compare", "Side by side",
         "Two scenes with one prompt and one cursor. B is A with some changes, so the top bar changes both.",
         fixed_subtitle("one prompt, one cursor"),
         [](Canvas& canvas, Rect area, const View& view) { return draw_side_by_side(canvas, canvas, area, view); }},
        {"differences", "Differences", "What differs between A and B: settings, answers, and every number on the way.",
         fixed_subtitle("B against A"), draw_differences},
        {"interventions", "Interventions",
         "Switch a part off, scale a norm or set a number by hand, and see what that changes.",
         [](const View& view) {
             const Index count = std::ssize(interventions_of(view));
             return count == 0 ? std::string("none active") : grouped(count) + " active";
         },
         draw_interventions},
    };
}

}  // namespace blockscope
