#include "app/figures/dataflow/flow_camera.h"

#include <fmt/core.h>

#include <cmath>

#include "app/figures/dataflow/flow_box.h"
#include "app/session/models/shape_run.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Point natural_pitch(Rect area, const Rect& extent, bool must_fit) {
    // A picture is squeezed to fit while its titles can be read. One that must be panned anyway is given room instead.
    const auto fitted = [&](float room, float min, float easy, float max) {
        return room >= min || must_fit ? std::min(room, max) : easy;
    };
    return {fitted(area.w / extent.w, 84, 160, 300), fitted(area.h / extent.h, 22, 46, 68)};
}

}  // namespace

Point FlowCamera::at(Point place) const {
    return {area.centre().x + (place.x - centre.x) * pitch.x, area.centre().y + (place.y - centre.y) * pitch.y};
}

Rect FlowCamera::box(Point place) const {
    const Point size{pitch.x * 0.93F, pitch.y * 0.8F};
    return {at(place).x - size.x / 2, at(place).y - size.y / 2, size.x, size.y};
}

float FlowCamera::type_scale() const {
    // Type stops shrinking at this size for as long as a box can make room by saying less.
    static constexpr float legible = 0.85F;
    const auto fitting = [](float room, float full, float brief) {
        return std::max(room / full, std::min(room / brief, legible));
    };
    return std::min({fitting(pitch.y, 40, 24), fitting(pitch.x, 152, 106), 1.3F});
}

Rect extent_of(const FlowLayout& layout) {
    const float margin = layout.loop_end == 0 ? 0 : layout.lanes > 3.5F ? 0.5F : 0.3F;
    const float above = layout.more_above ? 0.5F : 0;
    return {-0.48F - margin, -0.42F - above, layout.lanes - 0.04F + margin,
            layout.rows - 0.16F + above + (layout.more_below ? 0.5F : 0)};
}

FlowCamera aim_camera(Canvas& canvas, Rect area, const View& view, const FlowLayout& layout) {
    const Rect extent = extent_of(layout);
    FlowCamera camera{area,
                      canvas.eased("flow pitch", natural_pitch(area, extent, !canvas.interactive())),
                      {},
                      static_cast<float>(view.scene.get(setting::zoom))};
    camera.pitch = {camera.pitch.x * camera.zoom, camera.pitch.y * camera.zoom};

    const std::vector<std::string_view> pan = split(view.scene.get(setting::pan), ";");
    if (pan.size() == 2) {
        const auto coordinate = [&](std::size_t i, float from, float to) {
            return static_cast<float>(std::clamp<double>(parse_real(pan[i]).value_or(0), from, to));
        };
        camera.centre = {coordinate(0, extent.x, extent.right()), coordinate(1, extent.y, extent.bottom())};
        return camera;
    }
    // What fits is centred; otherwise the view follows the cursor, and stops at the edges.
    Point wanted{0, extent.y};
    for (const FlowBox& box : layout.boxes) {
        if (has_values(view.run) && box.members.front() <= cursor_in_flow(view)) wanted = {box.lane, box.row};
        if (holds_cursor(view, box)) break;
    }
    const Point settled = natural_pitch(area, extent, !canvas.interactive());
    const auto follow = [](float target, float first, float size, float seen) {
        return size <= seen + 0.01F ? first + size / 2 : std::clamp(target, first + seen / 2, first + size - seen / 2);
    };
    camera.centre =
        canvas.eased("flow centre", {follow(wanted.x - 0.5F, extent.x, extent.w, area.w / settled.x / camera.zoom),
                                     follow(wanted.y, extent.y, extent.h, area.h / settled.y / camera.zoom)});
    return camera;
}

Changes navigate_flow(const FlowCamera& camera, Point pointer, Point drag, float wheel) {
    const float zoom = std::clamp(camera.zoom * std::pow(1.2F, wheel), 0.25F, 8.0F);
    // The point under the pointer stays there.
    const float kept = 1 - camera.zoom / zoom;
    const float lane = camera.centre.x + ((pointer.x - camera.area.centre().x) * kept - drag.x) / camera.pitch.x;
    const float row = camera.centre.y + ((pointer.y - camera.area.centre().y) * kept - drag.y) / camera.pitch.y;
    return {setting::zoom.typed(fmt::format("{:.3f}", zoom)), setting::pan.to(fmt::format("{:.4f};{:.4f}", lane, row))};
}

}  // namespace blockscope
