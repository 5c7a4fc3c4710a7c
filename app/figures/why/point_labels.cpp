#include "app/figures/why/point_labels.h"

#include <algorithm>

namespace blockscope {

void draw_point_labels(Canvas& canvas, Rect area, std::span<const PointLabel> labels, float gap, Point centre) {
    std::vector<Rect> taken;
    for (const PointLabel& label : labels) {
        const float w = canvas.width(label.text, label.style);
        const float h = label.style.size;
        const auto box_on = [&](Point side) {
            return Rect{label.at.x + side.x * (gap + w / 2) - w / 2, label.at.y + side.y * (gap + h / 2) - h / 2, w, h};
        };
        const float x = label.at.x < centre.x ? -1 : 1;
        const float y = label.at.y < centre.y ? -1 : 1;
        std::optional<Rect> best;
        Index fewest = label.may_cover_points ? std::ssize(labels) + 1 : 1;
        for (const Point side :
             {Point{x, 0}, Point{0, y}, Point{x, y}, Point{-x, 0}, Point{0, -y}, Point{x, -y}, Point{-x, y}}) {
            const Rect box = box_on(side);
            const bool inside = area.contains({box.x, box.y}) && area.contains({box.right(), box.bottom()});
            if (!inside ||
                std::ranges::any_of(taken, [&](const Rect& other) { return other.overlaps(box.inset(-2, 0)); }))
                continue;
            const Index covered = std::ranges::count_if(
                labels, [&](const PointLabel& other) { return box.inset(-2).contains(other.at); });
            if (covered >= fewest) continue;
            fewest = covered;
            best = box;
        }
        if (best) canvas.text(taken.emplace_back(*best), label.text, label.style);
    }
}

}  // namespace blockscope
