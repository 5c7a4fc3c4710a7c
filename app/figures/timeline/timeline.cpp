#include "app/figures/timeline/timeline.h"

#include <fmt/core.h>

#include "app/session/runs/narration.h"
#include "app/session/runs/stepping.h"

namespace blockscope {
namespace {

float tick_pitch(Rect area, const View& view) {
    return std::min(area.w / static_cast<float>(view.graph().steps.size()), 34.0F);
}

/// The calls if there are several; otherwise the one call's passes or, failing those, its layers.
std::vector<std::pair<Range, std::string>> timeline_chapters(const View& view) {
    const Graph& graph = view.graph();
    std::vector<std::pair<Range, std::string>> chapters;
    if (graph.calls.size() > 1) {
        for (const CallRecord& call : graph.calls) {
            chapters.emplace_back(call.nodes, chapters.empty() ? "prompt" : fmt::format("token {}", call.tokens.end()));
        }
        return chapters;
    }
    for (const BlockRecord& block : graph.calls[0].blocks) {
        const bool by_pass = view.run.spec().loops > 1 && block.place.pass >= 0;
        if (by_pass && &block != graph.calls[0].blocks.data() && (&block - 1)->place.pass == block.place.pass) {
            chapters.back().first.size = block.nodes.end() - chapters.back().first.first;
        } else {
            chapters.emplace_back(block.nodes, by_pass ? fmt::format("pass {}", block.place.pass + 1)
                                                       : place_text(view.run.spec(), block.place));
        }
    }
    if (graph.backward) {
        chapters.emplace_back(
            Range{graph.backward->nodes.first, graph.backward->updates.first - graph.backward->nodes.first},
            "loss, and backward");
        chapters.emplace_back(graph.backward->updates, "update");
    }
    return chapters;
}

}  // namespace

Index timeline_step_at(Rect area, const View& view, float x) {
    // A pointer that has left the window is further away than an Index can count.
    const float along = std::clamp(x - area.x, 0.0F, area.w);
    return std::min<Index>(static_cast<Index>(along / tick_pitch(area, view)), std::ssize(view.graph().steps) - 1);
}

void draw_timeline(Canvas& canvas, Rect area, const View& view) {
    const Graph& graph = view.graph();
    const float pitch = tick_pitch(area, view);
    const Rect ticks = area.cut_top(area.h - 14, 2);
    const auto x_of = [&](Index step) { return ticks.x + pitch * static_cast<float>(step); };

    // Where steps are thinner than a point, one stands for its neighbours.
    const Index stride = std::max<Index>(1, static_cast<Index>(1.5F / pitch));
    const auto look_of = [&](Index step) { return std::pair(graph[graph.steps[step]].role, step <= view.focus.step); };
    for (Index step = 0, next = 0; step < std::ssize(graph.steps); step = next) {
        const auto look = look_of(step);
        // Ticks too thin for a gap between them are drawn as one for as long as they look alike.
        next += stride;
        while (pitch <= 4 && next < std::ssize(graph.steps) && look_of(next) == look) next += stride;
        const Colour colour = canvas.palette.role(look.first);
        const float width = pitch * static_cast<float>(std::min<Index>(next, std::ssize(graph.steps)) - step);
        canvas.fill({x_of(step), ticks.y + 2, width - (pitch > 4 ? 1.5F : 0), ticks.h - 4},
                    look.second ? colour : canvas.palette.tint(colour, 0.22F), pitch > 7 ? 2.5F : 0);
    }
    const float cursor_width = std::max(pitch - 1.5F, 3.0F);
    canvas.outline({x_of(view.focus.step) - 1.5F, ticks.y, cursor_width + 3, ticks.h}, canvas.palette.ink, 2, 3);

    for (const auto& [nodes, name] : timeline_chapters(view)) {
        const Range steps = steps_in(graph, nodes);
        const Rect label{x_of(steps.first), area.y, pitch * static_cast<float>(steps.size) - 2, area.h};
        if (label.w > 6) canvas.fill({label.x, label.y - 1, 1, label.h}, canvas.palette.faint_ink);
        // A deep model has room only for the layers' numbers.
        const bool numbered = name.starts_with("layer ") && canvas.width(name, canvas.tick()) + 5 >= label.w;
        const std::string shown = numbered ? name.substr(name.find(' ') + 1) : name;
        if (canvas.width(shown, canvas.tick()) + 5 < label.w)
            canvas.text(Point{label.x + 4, label.centre().y}, shown, canvas.tick());
    }
}

}  // namespace blockscope
