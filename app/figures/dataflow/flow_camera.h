#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/figures/dataflow/flow_layout.h"

namespace blockscope {

/// Turns the dataflow's lanes and rows into points.
struct FlowCamera {
    Rect area;
    /// One lane's width and one row's height.
    Point pitch;
    /// The lane and row in the middle of the area.
    Point centre;
    float zoom = 1;

    Point at(Point place) const;
    Rect box(Point place) const;
    float type_scale() const;
};

/// In lanes and rows, with room for the loop edge and for the stream's dotted ends.
Rect extent_of(const FlowLayout& layout);

/// Where the scene has put it. By default it shows the whole picture if that can be read, and else follows the cursor.
FlowCamera aim_camera(Canvas& canvas, Rect area, const View& view, const FlowLayout& layout);

/// The `zoom` and the `pan` after a drag, and a turn of the wheel at the pointer.
Changes navigate_flow(const FlowCamera& camera, Point pointer, Point drag, float wheel);

}  // namespace blockscope
