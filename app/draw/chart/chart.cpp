#include "app/draw/chart/chart.h"

#include <fmt/core.h>

#include <cmath>

#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

/// An axis with its range settled.
class Scale {
public:
    Scale(ChartAxis axis, const Chart& chart, double ChartPoint::*coordinate) : axis_(std::move(axis)) {
        if (!axis_.format) axis_.format = [](double value) { return number_text(value, 3); };
        if (axis_.min != axis_.max) return;
        axis_.min = axis_.logarithmic ? INFINITY : 0;
        for (const Series& series : chart.series) {
            for (const ChartPoint& point : series.points) {
                if (!can_show(point.*coordinate)) continue;
                axis_.min = std::min(axis_.min, point.*coordinate);
                axis_.max = std::max(axis_.max, point.*coordinate);
            }
        }
        if (std::isinf(axis_.min)) axis_.min = 1;
        if (axis_.max <= axis_.min) axis_.max = axis_.logarithmic ? axis_.min * 2 : axis_.min + 1;
    }

    bool can_show(double value) const { return std::isfinite(value) && (!axis_.logarithmic || value > 0); }
    std::string text(double value) const { return axis_.format(value); }

    float share(double value) const {
        const auto warp = [&](double v) { return axis_.logarithmic ? std::log(v) : v; };
        return static_cast<float>(
            std::clamp((warp(value) - warp(axis_.min)) / (warp(axis_.max) - warp(axis_.min)), 0.0, 1.0));
    }

    std::vector<double> ticks(float room) const {
        const double max_ticks = std::max(2.0F, room);
        const double base = axis_.binary ? 2 : 10;
        const auto power = [&](double value) { return std::log(value) / std::log(base); };
        std::vector<double> values;
        if (axis_.logarithmic) {
            const double stride = std::ceil(power(axis_.max / axis_.min) / max_ticks);
            for (double p = std::ceil(power(axis_.min) / stride - 1e-9) * stride; p <= power(axis_.max) + 1e-9;
                 p += stride)
                values.push_back(std::pow(base, p));
            return values.size() < 2 ? std::vector{axis_.min, axis_.max} : values;
        }
        const double rough = std::max((axis_.max - axis_.min) / max_ticks, axis_.integer ? 1.0 : 0.0);
        const double unit = std::pow(base, std::floor(power(rough)));
        const double step = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
        for (double i = std::ceil(axis_.min / step); i * step <= axis_.max * (1 + 1e-9); ++i)
            values.push_back(i * step);
        return values;
    }

private:
    ChartAxis axis_;
};

struct EndLabel {
    const Series* series;
    float y;
};

/// Labels stand at their lines' ends, moved apart where they would touch.
void draw_end_labels(Canvas& canvas, Rect column, std::vector<EndLabel> labels) {
    constexpr float pitch = 13;
    std::stable_sort(labels.begin(), labels.end(), [](const EndLabel& a, const EndLabel& b) { return a.y < b.y; });
    for (std::size_t i = 1; i < labels.size(); ++i) labels[i].y = std::max(labels[i].y, labels[i - 1].y + pitch);
    float lowest = column.bottom();
    std::reverse(labels.begin(), labels.end());
    for (const EndLabel& label : labels) {
        lowest = std::min(label.y, lowest) - pitch;
        canvas.text(Rect{column.x, lowest + pitch / 2, column.w, pitch}, label.series->label,
                    canvas.tick().in(label.series->colour).bold());
    }
}

void draw_series(Canvas& canvas, const Series& series, const std::vector<Point>& points) {
    for (std::size_t i = 1; series.dashed && i < points.size(); ++i)
        canvas.dashed(points[i - 1], points[i], series.colour, series.stroke);
    if (!series.dashed && series.stroke > 0) canvas.line(points, series.colour, series.stroke);
    for (std::size_t i = 0; series.dots && i < points.size(); ++i)
        canvas.dot(points[i], series.dot_radius, series.colour);
}

}  // namespace

Rect draw_chart(Canvas& canvas, Rect area, const Chart& chart) {
    const Palette& palette = canvas.palette;
    const Scale x(chart.x, chart, &ChartPoint::x);
    const Scale y(chart.y, chart, &ChartPoint::y);
    Rect plot = area;
    if (!chart.y.title.empty()) canvas.text(plot.cut_top(14, 3), chart.y.title, canvas.tick());
    plot.cut_top(6);
    Rect below = plot.cut_bottom(15, 2);

    const std::vector<double> y_ticks = y.ticks(std::min(plot.h / 26, 5 + plot.h / 90));
    float left = 0;
    float right = canvas.width(chart.x.title, canvas.tick()) + 8;
    for (const double tick : y_ticks) left = std::max(left, canvas.width(y.text(tick), canvas.tick()));
    for (const Series& series : chart.series) right = std::max(right, canvas.width(series.label, canvas.tick().bold()));
    plot.cut_left(left, 6);
    const Rect ends = plot.cut_right(std::min(right, plot.w * 0.4F), 6);
    if (plot.w < 10 || plot.h < 10) return {};
    const auto place = [=](ChartPoint p) {
        return Point{plot.x + x.share(p.x) * plot.w, plot.bottom() - y.share(p.y) * plot.h};
    };

    for (const double tick : y_ticks) {
        const float at = plot.bottom() - y.share(tick) * plot.h;
        canvas.line({{plot.x, at}, {plot.right(), at}}, palette.well);
        canvas.text(Point{plot.x - 6, at}, y.text(tick), canvas.tick().right());
    }
    const float title_x =
        ends.right() - canvas.text(Rect{ends.x, below.y, ends.w, below.h}, chart.x.title, canvas.tick().right());
    // The horizontal axis is at 0 if that is in range, so that what is negative lies under it.
    const float axis = chart.y.logarithmic ? plot.bottom() : plot.bottom() - y.share(0) * plot.h;
    float free_from = area.x;
    for (const double tick : x.ticks(plot.w / 48)) {
        const float at = plot.x + x.share(tick) * plot.w;
        const float half = canvas.width(x.text(tick), canvas.tick()) / 2;
        canvas.line({{at, axis}, {at, axis + 3}}, palette.faint_ink);
        if (at - half < free_from || at + half + 3 > title_x) continue;
        canvas.text(Point{at, below.centre().y + 1}, x.text(tick), canvas.tick().centred());
        free_from = at + half + 5;
    }
    canvas.line({{plot.x, plot.y}, {plot.x, plot.bottom()}}, palette.faint_ink);
    canvas.line({{plot.x, axis}, {plot.right(), axis}}, palette.faint_ink);

    std::vector<EndLabel> labels;
    std::vector<std::tuple<Point, ChartPoint, std::string>> hoverable;
    for (const Series& series : chart.series) {
        std::vector<Point> points;
        for (const ChartPoint& point : series.points) {
            if (!x.can_show(point.x) || !y.can_show(point.y)) continue;
            points.push_back(place(point));
            hoverable.emplace_back(points.back(), point, series.name.empty() ? series.label : series.name);
        }
        draw_series(canvas, series, points);
        if (!points.empty() && !series.label.empty()) labels.push_back({&series, points.back().y});
    }
    draw_end_labels(canvas, {ends.x, ends.y, ends.w, ends.h - 3}, labels);

    for (const Chart::Marker& marker : chart.markers) {
        const Point at = place(marker.at);
        canvas.dot(at, 5, palette.card);
        canvas.dot(at, 3.5F, marker.colour);
        const bool on_left = at.x - plot.x > canvas.width(marker.label, canvas.tick()) + 10;
        canvas.text(Point{at.x + (on_left ? -6.0F : 6.0F), std::max(at.y - 9, plot.y)}, marker.label,
                    on_left ? canvas.tick().in(marker.colour).right() : canvas.tick().in(marker.colour));
    }

    if (hoverable.empty()) return plot;
    canvas.hit(plot.inset(-4), [hoverable = std::move(hoverable), x, y, x_title = chart.x.title](Point pointer) {
        const auto distance = [&](const auto& entry) {
            return std::hypot(std::get<0>(entry).x - pointer.x, std::get<0>(entry).y - pointer.y);
        };
        const auto& [at, point, label] =
            *std::min_element(hoverable.begin(), hoverable.end(),
                              [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
        return Hit{
            {},
            fmt::format("{}{}{} at {} {}", label, label.empty() ? "" : ": ", y.text(point.y), x.text(point.x), x_title),
            {at.x - 4, at.y - 4, 8, 8}};
    });
    return plot;
}

}  // namespace blockscope
