#pragma once

#include "app/figures/registry/figure.h"
#include "app/platform/path.h"

namespace blockscope {

/// The size of an exported figure, in points, unless another is asked for.
constexpr Point default_plate_size{1100, 720};

/// Writes a figure with its title and legends as SVG or, at `scale` pixels per point, as PNG, by the path's ending.
void write_figure(const Figure& figure, const View& view, const Fonts& fonts, const Path& path,
                  Point size = default_plate_size, float scale = 1);
/// The same for a figure that is already drawn. It needs no run, so any thread with fonts of its own can do it.
Steps<> write_plate(const Plate& plate, Colour paper, const Fonts& fonts, const Path& path, float scale);

}  // namespace blockscope
