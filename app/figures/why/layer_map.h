#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

struct MapCell {
    Index block = 0;
    Index column = 0;

    bool operator==(const MapCell&) const = default;
};

/// A number for each layer and head, or for each layer and token.
struct LayerMap {
    std::vector<std::string> columns;
    /// Block by block. It is shorter while the rest are being worked out.
    std::vector<float> values;
    /// From 0 to 1, and not to either side of 0.
    bool are_shares = false;
    /// What the columns are, and what the colours mean.
    std::string across;
    std::string legend;
    std::optional<MapCell> marked;
    /// "layer 2, head 3"
    std::function<std::string(MapCell)> name_of;
    /// It is called after the figure is drawn, so it must own what it uses.
    std::function<Hit(MapCell)> hit;
};

/// "1", "2", …
std::vector<std::string> head_columns(const Spec& spec);

/// The map and, beside or below it, its largest cells in order. Returns the y at which they end.
float draw_layer_map(Canvas& canvas, Rect area, const View& view, const LayerMap& map);
/// The cell whose value is furthest from 0, if it has any.
std::optional<MapCell> largest_cell(const LayerMap& map);

/// Writes the layers' names at the left of `rows`, and takes them off.
void cut_block_labels(Canvas& canvas, Rect& rows, const Run& run);
float block_label_width(const Canvas& canvas, const Run& run);
/// Writes a label over each of the columns that share `area`'s width, on several lines if they are narrow, and takes
/// them off. Where even that is too little, only some get one.
void cut_column_labels(Canvas& canvas, Rect& area, std::span<const std::string> labels, Index bold = -1);

}  // namespace blockscope
