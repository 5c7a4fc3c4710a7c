#include "app/figures/hardware/pieces.h"

#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/session/hardware/measurements.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/model_settings.h"

namespace blockscope {

void cut_action_chips(Canvas& canvas, Rect& area, const std::vector<Chip>& actions) {
    if (!canvas.interactive()) return;
    std::vector<ChipGroup> groups;
    groups.reserve(actions.size());
    for (const Chip& action : actions) groups.push_back({"", {action}});
    cut_chip_groups(canvas, area, groups);
}

bool cut_refusal_of_variant(Canvas& canvas, Rect& area, const View& view) {
    const Spec& spec = view.run.spec();
    if (!spec.has_latent() && !spec.has_experts()) return false;
    cut_paragraph(canvas, area,
                  {{fmt::format("This model has {}, which Blockscope neither fuses nor splits over devices.",
                                spec.has_experts() ? "experts" : "latent attention"),
                    canvas.body()}},
                  8);
    cut_action_chips(canvas, area, {{"Open the serial starter", changes_to_open(view.scene, "serial")}});
    return true;
}

ChipGroup block_chips(const Run& run) {
    return {"Block",
            setting_chips(
                setting::block, run.spec().block,
                {{Block::Serial, "Serial"}, {Block::ParallelTwoNorms, "Two norms"}, {Block::Parallel, "Parallel"}})};
}

ChipGroup device_chips(const Run& run) {
    ChipGroup group{"Devices"};
    for (const Index devices : {1, 2, 4, 8}) {
        const std::string count = std::to_string(devices);
        const std::string problem = why_no_split(run, devices);
        group.chips.push_back({count,
                               {setting::devices.to(devices)},
                               devices == run.plan().devices,
                               problem.empty() ? setting::devices.row().help : problem});
    }
    return group;
}

std::string matrix_title(Part matrix) {
    return std::string(traits_of(matrix).weights);
}

std::string matrix_initial(Part matrix) {
    return std::string(traits_of(matrix).matrix.initial);
}

Colour matrix_colour(const Palette& palette, Part matrix) {
    const PartTraits traits = traits_of(matrix);
    const Colour full = traits.site == PartTraits::Site::Ffn ? palette.ffn : palette.attention;
    return traits.matrix.strength < 1 ? palette.tint(full, traits.matrix.strength) : full;
}

void draw_column_band(Canvas& canvas, Rect band, Part matrix, const std::string& detail) {
    const Colour colour = matrix_colour(canvas.palette, matrix);
    canvas.fill(band.inset(band.w > 4 ? 0.5F : 0, 0), colour, band.w > 8 ? 2 : 0);
    const std::string letter = matrix_initial(matrix);
    const TextStyle style = canvas.tick().in(Palette::ink_on(colour)).centred();
    if (band.h < 36 || detail.empty())
        return write_fitting(canvas, band, {detail.empty() ? letter : letter + " " + detail, letter + detail, letter},
                             style.bold());
    Rect lines = band.inset(0, (band.h - 30) / 2);
    write_fitting(canvas, lines.cut_top(16), {letter}, style.sized(14).bold());
    write_fitting(canvas, lines, {detail}, style);
}

void number_edges(Canvas& canvas, Rect bar, const std::vector<Index>& edges, Index total, const TextStyle& style) {
    float free = bar.x - 1;
    for (const Index edge : edges) {
        const std::string number = std::to_string(edge);
        const float x = span_of_columns(bar, {edge, 0}, total).x;
        const float width = canvas.width(number, style);
        const float left = std::max(bar.x, std::min(x - width / 2, bar.right() - width));
        canvas.line({{x, bar.bottom()}, {x, bar.bottom() + 4}}, style.colour);
        if (left < free) continue;
        canvas.text(Point{left, bar.bottom() + 11}, number, style);
        free = left + width + 4;
    }
}

}  // namespace blockscope
