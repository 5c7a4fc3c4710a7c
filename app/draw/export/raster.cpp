#include "app/draw/export/raster.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr double max_raster_pixels = 120e6;

Rect on_whole_pixels(Rect rect) {
    const Point low{std::round(rect.x), std::round(rect.y)};
    return {low.x, low.y, std::max(1.0F, std::round(rect.right()) - low.x),
            std::max(1.0F, std::round(rect.bottom()) - low.y)};
}

/// Negative inside.
float distance_to_box(Point p, Rect box, float radius) {
    const float x = std::abs(p.x - box.centre().x) - box.w / 2 + radius;
    const float y = std::abs(p.y - box.centre().y) - box.h / 2 + radius;
    return (x > 0 && y > 0 ? std::hypot(x, y) : std::max(x, y)) - radius;
}

float distance_to_segment(Point p, Point a, Point b) {
    const Point along{b.x - a.x, b.y - a.y};
    const float share = std::clamp(
        ((p.x - a.x) * along.x + (p.y - a.y) * along.y) / std::max(along.x * along.x + along.y * along.y, 1e-9F), 0.0F,
        1.0F);
    return std::hypot(p.x - a.x - share * along.x, p.y - a.y - share * along.y);
}

/// Of a convex polygon; negative inside.
float distance_to_polygon(Point p, const std::vector<Point>& corners) {
    float nearest = INFINITY;
    bool left = false;
    bool right = false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point a = corners[i];
        const Point b = corners[(i + 1) % corners.size()];
        nearest = std::min(nearest, distance_to_segment(p, a, b));
        const float side = (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
        left = left || side > 0;
        right = right || side < 0;
    }
    return left && right ? nearest : -nearest;
}

}  // namespace

Raster::Raster(Point size, float scale, Colour background, const Fonts& fonts) : fonts_(fonts), scale_(scale) {
    const Point extent{std::ceil(size.x * scale), std::ceil(size.y * scale)};
    if (static_cast<double>(extent.x) * extent.y > max_raster_pixels) {
        throw InputError(
            fmt::format("A picture of {} × {} pixels is over the limit of 120 million. Use a smaller scale, or SVG.",
                        extent.x, extent.y));
    }
    width = static_cast<int>(extent.x);
    height = static_cast<int>(extent.y);
    pixels.assign(static_cast<std::size_t>(width) * height, background);
    clip_ = {0, 0, extent.x, extent.y};
}

Steps<> Raster::paint(const Drawing& drawing) {
    const auto draw_any = [this](const auto& each) { this->draw(each); };
    for (const auto& mark : drawing.marks) {
        std::visit(draw_any, mark);
        co_await Pause();
    }
}

template <class Coverage>
void Raster::cover(Rect bounds, Colour colour, const Coverage& coverage) {
    const Rect seen = bounds.within(clip_);
    if (!(seen.w > 0 && seen.h > 0)) return;
    for (auto y = static_cast<int>(seen.y); y < std::min(height, static_cast<int>(std::ceil(seen.bottom()))); ++y) {
        for (auto x = static_cast<int>(seen.x); x < std::min(width, static_cast<int>(std::ceil(seen.right()))); ++x) {
            const float share =
                std::min(coverage(Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}), 1.0F) * colour.a /
                255;
            if (!(share > 0)) continue;
            Colour& pixel = pixels[static_cast<std::size_t>(y) * width + x];
            pixel = blend(pixel, colour, share);
            pixel.a = 255;
        }
    }
}

void Raster::draw(const Drawing::Box& box) {
    const Rect rect = on_whole_pixels(scaled(box.rect));
    const float radius = std::min({box.radius * scale_, rect.w / 2, rect.h / 2});
    const float half = box.stroke * scale_ / 2;
    cover(rect.inset(-half - 1), box.colour, [&](Point p) {
        const float distance = distance_to_box(p, rect, radius);
        return 0.5F - (half > 0 ? std::abs(distance + 0.5F) - half : distance);
    });
}

void Raster::draw(const Drawing::Path& path) {
    std::vector<Point> points;
    points.reserve(path.points.size());
    for (const Point& point : path.points) points.push_back({point.x * scale_, point.y * scale_});
    if (path.stroke == 0)
        return cover(bounds_of(points).inset(-1), path.colour,
                     [&](Point p) { return 0.5F - distance_to_polygon(p, points); });
    const float half = path.stroke * scale_ / 2;
    for (std::size_t i = 1; i < points.size(); ++i) {
        cover(bounds_of({points[i - 1], points[i]}).inset(-half - 1), path.colour,
              [&](Point p) { return 0.5F + half - distance_to_segment(p, points[i - 1], points[i]); });
    }
}

void Raster::draw(const Drawing::Text& text) {
    const float size = text.style.size * scale_;
    const float baseline = std::round(text.at.y * scale_ + Fonts::baseline_drop * size);
    float pen = text.at.x * scale_;
    for (std::size_t at = 0; at < text.text.size();) {
        const char32_t character = next_character(text.text, at);
        const GlyphBitmap glyph = fonts_.rasterise(character, text.style.face, size, pen - std::floor(pen));
        const Point corner{std::floor(pen) + glyph.left, baseline + glyph.top};
        for (int row = 0; row < glyph.height; ++row) {
            for (int column = 0; column < glyph.width; ++column) {
                const Colour own = glyph.pixels[static_cast<std::size_t>(row) * glyph.width + column];
                cover({corner.x + column, corner.y + row, 1, 1},
                      glyph.coloured ? Colour{own.r, own.g, own.b, text.style.colour.a} : text.style.colour,
                      [&](Point /*p*/) { return own.a / 255.0F; });
            }
        }
        pen += fonts_.advance(character, text.style.face) * size;
    }
}

void Raster::draw(const Drawing::Image& image) {
    const Rect whole = scaled(image.rect);
    const Point cell{whole.w / static_cast<float>(image.columns), whole.h / static_cast<float>(image.rows)};
    for (int row = 0; row < image.rows; ++row) {
        for (int column = 0; column < image.columns; ++column) {
            cover(on_whole_pixels({whole.x + cell.x * column, whole.y + cell.y * row, cell.x, cell.y}),
                  image.pixels[static_cast<std::size_t>(row) * image.columns + column],
                  [](Point /*p*/) { return 1.0F; });
        }
    }
}

void Raster::draw(const Drawing::Clip& clip) {
    clip_ = on_whole_pixels(scaled(clip.rect)).within({0, 0, static_cast<float>(width), static_cast<float>(height)});
}

}  // namespace blockscope
