#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

/// Some of the graph's steps drawn as one box.
struct FlowBox {
    /// The same for the box that does the same job in another block or wiring, so that it can glide there.
    std::string key;
    std::vector<NodeId> members;
    /// Boxes before this one that it reads.
    std::vector<std::size_t> inputs;
    /// The stream is lane 0. Rows run down.
    float lane = 0;
    float row = 0;
    bool on_stream = false;
    /// For a sum into the stream: how many rows above the box its "+" stands. Otherwise 0.
    float plus_above = 0;
    /// The steps that it folds together, if it is such a box.
    const FlowGroup* group = nullptr;
    /// The key of the box that this wiring lacks and whose job this one does, if there is one.
    std::string stands_in_for;
};

struct FlowLayout {
    std::vector<FlowBox> boxes;
    float lanes = 1;
    float rows = 1;

    /// The loop-back edge runs from the second box to the first; both are 0 if there is none.
    std::size_t loop_start = 0;
    std::size_t loop_end = 0;
    /// The norm on that edge, if any.
    NodeId loop_norm = no_node;
    /// Layers of the same pass that are not drawn.
    bool more_above = false;
    bool more_below = false;
};

/// Folds the graph around the cursor into boxes, and places them by their dependencies.
FlowLayout layout_flow(const View& view, Fold fold);
/// The same, made once for each block and not in every frame.
std::shared_ptr<const FlowLayout> kept_flow_layout(const View& view, Fold fold);

}  // namespace blockscope
