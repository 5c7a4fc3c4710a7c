#include "app/figures/hardware/hardware_figures.h"

#include <fmt/core.h>

#include "app/figures/common/captions.h"
#include "app/figures/registry/figure.h"
#include "app/session/runs/narration.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string fusion_subtitle(const View& view) {
    const Place& place = view.block().place;
    const std::string stage = place.stage == Stage::Prelude ? "prelude " : place.stage == Stage::Coda ? "coda " : "";
    return fmt::format("the input matrices of {}layer {}", stage, place.layer + 1);
}

std::string devices_subtitle(const View& view) {
    const std::string where = place_text(view.run.spec(), view.block().place);
    return counted(view.run.plan().devices, "device") + (where.empty() ? "" : " · " + where);
}

std::string port_subtitle(const View& view) {
    return "stored in " + counted(view.run.plan().devices, "shard");
}

float draw_fusion_untimed(Canvas& canvas, Rect area, const View& view) {
    return draw_fusion(canvas, area, view, {});
}

}  // namespace

std::vector<Figure> hardware_figures() {
    return {
        {"fusion", "Fusion", "Matrices that read the same vector can be laid side by side and multiplied at once.",
         fusion_subtitle, draw_fusion_untimed},
        {"devices", "Devices",
         "Tensor parallelism: each device computes a partial sum from its shard, and an all-reduce adds them up.",
         devices_subtitle, draw_devices},
        {"port", "Porting bug", "A fused matrix that is read in the wrong order gives a model that runs and is wrong.",
         port_subtitle, draw_port},
        {"schedule", "Schedule", "A simulated timeline of one block, serial above parallel, on a made-up machine.",
         fixed_subtitle("a simulation, not of the open model"), draw_schedule, false},
    };
}

}  // namespace blockscope
