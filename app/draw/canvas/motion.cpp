#include "app/draw/canvas/motion.h"

namespace blockscope {
namespace {

constexpr double glide_seconds = 0.25;

}  // namespace

void Motion::advance(double now, bool reduced) {
    now_ = now;
    reduced_ = reduced;
    moving_ = false;
    std::erase_if(glides_, [](const auto& entry) { return !entry.second.drawn; });
    for (auto& entry : glides_) entry.second.drawn = false;
}

Point Motion::position(const Glide& glide) const {
    const auto t = static_cast<float>((now_ - glide.started) / glide_seconds);
    if (t >= 1 || reduced_) return glide.to;
    const float share = t * t * (3 - 2 * t);
    return {glide.from.x + (glide.to.x - glide.from.x) * share, glide.from.y + (glide.to.y - glide.from.y) * share};
}

Point Motion::eased(const std::string& key, Point target) {
    Glide& glide = glides_.try_emplace(key, Glide{target, target}).first->second;
    if (glide.to != target) glide = {position(glide), target, now_};
    glide.drawn = true;
    const Point at = position(glide);
    moving_ = moving_ || at != target;
    return at;
}

}  // namespace blockscope
