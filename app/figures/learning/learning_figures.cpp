#include "app/figures/learning/learning_figures.h"

#include "app/draw/text/chip_rows.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

std::vector<Figure> learning_figures() {
    return {loss_figure(), gradient_paths_figure(), nudge_figure(), snapshots_figure()};
}

Changes changes_to_backward() {
    return {setting::backward.to(true), setting::call.reset(), setting::step.reset(), setting::cell.reset(),
            setting::token.reset()};
}

float draw_backward_offer(Canvas& canvas, Rect area) {
    cut_paragraph(canvas, area, {{"This needs the backward pass, which is off.", canvas.note()}}, 8);
    cut_chip_rows(canvas, area, "",
                  {{"Run the backward pass", changes_to_backward(), false, std::string(setting::backward.help)}});
    return area.y;
}

}  // namespace blockscope
