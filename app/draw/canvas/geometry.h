#pragma once

#include <algorithm>
#include <cstdint>

namespace blockscope {

/// In points: pixels at a scale of 1, from the top left.
struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};

struct Rect {
    float x = 0;
    float y = 0;
    float w = 0;
    float h = 0;

    float right() const { return x + w; }
    float bottom() const { return y + h; }
    Point centre() const { return {x + w / 2, y + h / 2}; }
    bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
    bool overlaps(const Rect& o) const { return x < o.right() && o.x < right() && y < o.bottom() && o.y < bottom(); }

    Rect inset(float dx, float dy) const { return {x + dx, y + dy, w - 2 * dx, h - 2 * dy}; }
    Rect inset(float d) const { return inset(d, d); }
    Rect within(const Rect& o) const {
        const float left = std::max(x, o.x);
        const float top = std::max(y, o.y);
        return {left, top, std::max(0.0F, std::min(right(), o.right()) - left),
                std::max(0.0F, std::min(bottom(), o.bottom()) - top)};
    }

    // Each takes a strip off this rectangle, and a gap after it, and returns the strip.
    Rect cut_top(float size, float gap = 0) {
        const Rect strip{x, y, w, size};
        y += size + gap;
        h -= size + gap;
        return strip;
    }
    Rect cut_bottom(float size, float gap = 0) {
        h -= size + gap;
        return {x, bottom() + gap, w, size};
    }
    Rect cut_left(float size, float gap = 0) {
        const Rect strip{x, y, size, h};
        x += size + gap;
        w -= size + gap;
        return strip;
    }
    Rect cut_right(float size, float gap = 0) {
        w -= size + gap;
        return {right() + gap, y, size, h};
    }
};

struct Colour {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 255;

    bool operator==(const Colour&) const = default;
};

constexpr Colour rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex)};
}

/// `from` at 0, `to` at 1.
inline Colour blend(Colour from, Colour to, float share) {
    const auto channel = [&](float a, float b) { return static_cast<std::uint8_t>(a + (b - a) * share); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), channel(from.a, to.a)};
}

}  // namespace blockscope
