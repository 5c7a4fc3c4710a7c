#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A picture of a scene. The same code fills a panel and writes a file.
struct Figure {
    /// As `figure --panel` and the `maximised` setting name it.
    std::string id;
    std::string title;
    std::string help;
    std::function<std::string(const View& view)> subtitle;
    /// Fits itself to `area` and returns the y at which it ended. If that is below the area, the panel scrolls.
    float (*draw)(Canvas& canvas, Rect area, const View& view);
    /// False for a figure about something other than the open model.
    bool shows_the_run = true;
};

/// The Explore page's figures, and then each of the following lists.
const std::vector<Figure>& all_figures();
std::vector<Figure> basics_figures();
std::vector<Figure> why_figures();
std::vector<Figure> start_figures();
std::vector<Figure> compare_figures();
std::vector<Figure> variant_figures();
std::vector<Figure> learning_figures();
std::vector<Figure> training_figures();
std::vector<Figure> hardware_figures();
std::vector<Figure> cost_figures();
std::vector<Figure> check_figures();
/// Throws an InputError that lists the figures.
const Figure& figure_named(std::string_view id);

/// A figure under its title, as it is exported: as tall as it needs to be, and at least `size`.
struct Plate {
    Drawing drawing;
    Point size;
};
Plate draw_plate(const Figure& figure, const View& view, const Fonts& fonts, Point size);

float draw_dataflow(Canvas& canvas, Rect area, const View& view);
float draw_heads(Canvas& canvas, Rect area, const View& view);
float draw_residual(Canvas& canvas, Rect area, const View& view);
float draw_cache(Canvas& canvas, Rect area, const View& view);
float draw_inspector(Canvas& canvas, Rect area, const View& view);
float draw_output(Canvas& canvas, Rect area, const View& view);

}  // namespace blockscope
