#pragma once

#include <string>
#include <unordered_map>

#include "app/draw/canvas/geometry.h"

namespace blockscope {

/// Remembers where named things were drawn, so that they can glide to a new place.
class Motion {
public:
    /// Call once a frame, before any eased().
    void advance(double now, bool reduced);
    /// Where to draw the thing now, on its way to `target`. One that was not drawn in the last frame appears there.
    Point eased(const std::string& key, Point target);
    bool moving() const { return moving_; }

private:
    struct Glide {
        Point from;
        Point to;
        double started = 0;
        bool drawn = false;
    };
    Point position(const Glide& glide) const;

    std::unordered_map<std::string, Glide> glides_;
    double now_ = 0;
    bool reduced_ = false;
    bool moving_ = false;
};

}  // namespace blockscope
