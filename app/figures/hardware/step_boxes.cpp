#include "app/figures/hardware/step_boxes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/text/prose.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/part_traits.h"

namespace blockscope {
namespace {

constexpr std::size_t levels_of_detail = std::tuple_size_v<decltype(PartTraits::strip_names)>;

struct StepGroup {
    std::string_view name;
    /// In the row's steps.
    Range steps;
    float width = 0;
};

std::vector<StepGroup> step_groups(const Canvas& canvas, const View& view, const std::vector<NodeId>& steps,
                                   std::size_t level) {
    std::vector<StepGroup> groups;
    for (Index i = 0; i < std::ssize(steps); ++i) {
        const Node& node = view.graph()[steps[i]];
        // With the heads in a loop, each has its own Q, K and V.
        const bool in_head = node.place.head >= 0 && level >= 2;
        const std::string_view name = in_head ? "Heads" : traits_of(node).strip_names.at(level);
        if (groups.empty() || groups.back().name != name)
            groups.push_back({name, {i, 0}, canvas.width(name, canvas.tick()) + (level < 2 ? 10.0F : 5.0F)});
        ++groups.back().steps.size;
    }
    return groups;
}

void paint_step_box(Canvas& canvas, Rect box, const View& view, NodeId id, std::initializer_list<std::string> texts) {
    const Palette& palette = canvas.palette;
    const Colour colour = palette.role(view.graph()[id].role);
    const bool current = id == view.focus.cursor;
    const bool reached = view.reached(id);
    const float radius = std::min(4.0F, box.w / 3);
    const Colour face = current ? colour : reached ? palette.tint(colour, 0.2F) : palette.card;
    canvas.fill(box, face, radius);
    canvas.outline(box,
                   current   ? palette.ink
                   : reached ? palette.tint(colour, 0.7F)
                             : palette.rule,
                   current ? 2 : 1, radius);
    write_fitting(canvas, box, texts,
                  canvas.tick()
                      .in(current   ? Palette::ink_on(face)
                          : reached ? palette.ink
                                    : palette.faint_ink)
                      .centred());
}

void offer_step(Canvas& canvas, Rect box, const View& view, NodeId id) {
    canvas.hit(box, [view, id](Point /*at*/) { return step_hit(view, id); });
}

}  // namespace

Hit step_hit(const View& view, NodeId id, const std::string& lead) {
    return {move_to_node(view, id), fmt::format("{}{}, {}\n{}", lead, title_of(view.run, id),
                                                shape_text(view.graph()[id].shape, true), sentence_of(view.run, id))};
}

void draw_step_box(Canvas& canvas, Rect box, const View& view, NodeId id, std::initializer_list<std::string> texts) {
    paint_step_box(canvas, box, view, id, texts);
    offer_step(canvas, box, view, id);
}

void draw_step_boxes(Canvas& canvas, Rect strip, const View& view, const std::vector<NodeId>& steps) {
    strip = strip.inset(-1, 0);
    std::vector<StepGroup> groups;
    float total = INFINITY;
    for (std::size_t level = 0; level < levels_of_detail && total > strip.w; ++level) {
        groups = step_groups(canvas, view, steps, level);
        total = 0;
        for (const StepGroup& group : groups) total += group.width;
    }
    const float stretch = strip.w / total;
    for (const StepGroup& group : groups) {
        const Rect box = strip.cut_left(group.width * stretch).inset(1, 0);
        const auto first = steps.begin() + group.steps.first;
        const auto at = std::find(first, first + group.steps.size, view.focus.cursor) - first;
        const bool current = at < group.steps.size;
        const NodeId shown = first[current ? at : 0];
        const std::string name(group.name);
        const bool one_op = group.steps.size == 1 || current;
        paint_step_box(canvas, box, view, shown, {one_op ? title_of(view.run, shown) : name, name, name.substr(0, 1)});
        if (current && group.steps.size > 1) {
            canvas.fill(span_of_columns({box.x + 2, box.bottom() - 4, box.w - 4, 2}, {at, 1}, group.steps.size),
                        canvas.palette.card);
        }
        for (Index i = 0; i < group.steps.size; ++i)
            offer_step(canvas, span_of_columns(box, {i, 1}, group.steps.size), view, first[i]);
    }
}

}  // namespace blockscope
