#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"

namespace blockscope {

struct ChartPoint {
    double x = 0;
    double y = 0;
};

struct Series {
    /// Written at the line's end; a series with none is not labelled.
    std::string label;
    Colour colour;
    std::vector<ChartPoint> points;
    float stroke = 2;
    bool dashed = false;
    /// With a stroke of 0 and dots, a scatter.
    bool dots = false;
    float dot_radius = 3;
    /// What a hover calls it, if not its label.
    std::string name;
};

struct ChartAxis {
    std::string title;
    /// Equal ends mean: from 0, or on a log scale the least value, to the greatest.
    double min = 0;
    double max = 0;
    bool logarithmic = false;
    /// Ticks fall on powers of two, for bytes and for counts that double.
    bool binary = false;
    bool integer = false;
    std::function<std::string(double)> format;
};

struct Chart {
    struct Marker {
        ChartPoint at;
        std::string label;
        Colour colour;
    };

    ChartAxis x;
    ChartAxis y;
    std::vector<Series> series;
    std::vector<Marker> markers;
};

/// The one figure for all plots. Hovering gives the nearest point's values. Returns the rectangle within the axes.
Rect draw_chart(Canvas& canvas, Rect area, const Chart& chart);

}  // namespace blockscope
