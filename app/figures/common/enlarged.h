#pragma once

#include "app/draw/canvas/magnify.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// For a figure that is laid out 550 points wide and `Height` high: it grows with its panel.
template <float (*Draw)(Canvas&, Rect, const View&), int Height = 220>
float enlarged_figure(Canvas& canvas, Rect area, const View& view) {
    return draw_magnified(canvas, area, magnification(area, {550, Height}),
                          [&](Rect inside) { return Draw(canvas, inside, view); });
}

/// The same for one that is otherwise drawn small, among other panels.
template <float (*Draw)(Canvas&, Rect, const View&), int Height = 220>
float enlarged_if_plain(Canvas& canvas, Rect area, const View& view) {
    return canvas.plain ? enlarged_figure<Draw, Height>(canvas, area, view) : Draw(canvas, area, view);
}

/// The same for one that is laid out for a whole page, or for less of it where it is plain.
template <float (*Draw)(Canvas&, Rect, const View&)>
float magnified_figure(Canvas& canvas, Rect area, const View& view) {
    return draw_magnified(canvas, area, magnification(area, canvas.plain ? Point{640, 330} : Point{1000, 420}),
                          [&](Rect inside) { return Draw(canvas, inside, view); });
}

}  // namespace blockscope
