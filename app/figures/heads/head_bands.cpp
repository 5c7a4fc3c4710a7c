#include "app/figures/heads/head_bands.h"

#include <fmt/core.h>

#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

std::string owned_range(const View& view, Index head) {
    return range_text({head * view.run.spec().head_width, view.run.spec().head_width});
}

void fill_band(Canvas& canvas, Rect bar, const View& view, Index head) {
    const bool resting = view.cursor().place.head >= 0 && !head_is_working(view, head);
    canvas.fill(bar, resting ? canvas.palette.tint(canvas.palette.head(head), 0.3F) : canvas.palette.head(head), 1.5F);
}

TextStyle range_style(const Canvas& canvas, bool chosen) {
    return chosen ? canvas.tick().in(canvas.palette.ink).bold() : canvas.tick();
}

}  // namespace

bool head_is_working(const View& view, Index head) {
    const Node& cursor = view.cursor();
    if (traits_of(cursor).site != PartTraits::Site::Head) return false;
    if (cursor.place.head >= 0) return cursor.place.head == head;
    return shard_of(view.run.spec(), view.run.plan().devices, std::max<Index>(0, cursor.place.device))
        .heads.contains(head);
}

Hit head_hit(const View& view, Index head) {
    const Spec& spec = view.run.spec();
    if (spec.has_latent()) {
        return {{setting::head.to(head + 1), setting::cell.reset()},
                fmt::format("Head {} shares the latents with all heads, and owns rows {} of the output matrix.",
                            head + 1, owned_range(view, head))};
    }
    const Index kv_head = head / spec.heads_per_kv();
    const std::string shared = spec.kv_heads == spec.heads
                                   ? ", K and V"
                                   : fmt::format(", shares columns {} of K and V", owned_range(view, kv_head));
    return {{setting::head.to(head + 1), setting::cell.reset()},
            fmt::format("Head {} owns columns {} of Q{}, and owns rows {} of the output matrix.", head + 1,
                        owned_range(view, head), shared, owned_range(view, head))};
}

void band_columns(Canvas& canvas, Rect grid, const View& view, Index owners, Index columns) {
    const Index group = view.run.spec().heads / owners;
    const float pitch = grid.w / static_cast<float>(owners);
    const auto range_of = [width = columns / owners](Index owner) { return range_text({owner * width, width}); };
    const bool all_labelled = canvas.width(range_of(owners - 1), range_style(canvas, true)) < pitch;
    for (Index owner = 0; owner < owners; ++owner) {
        const Rect run{grid.x + pitch * static_cast<float>(owner), grid.y, pitch, grid.h};
        const bool chosen = view.focus.head / group == owner;
        if (owner > 0 && pitch > 4) canvas.fill({run.x - 1, run.y, 2, run.h}, canvas.palette.card);
        if (chosen || all_labelled)
            canvas.text(Point{run.centre().x, run.y - 12}, range_of(owner), range_style(canvas, chosen).centred());
        for (Index i = 0; i < group; ++i) {
            const float part = (pitch - std::min(2.0F, pitch / 4)) / static_cast<float>(group);
            const Rect bar{run.x + std::min(1.0F, pitch / 8) + part * static_cast<float>(i), run.y - 5.5F, part, 4};
            fill_band(canvas, bar, view, owner * group + i);
            canvas.hit({bar.x, run.y - band_height, bar.w, band_height}, head_hit(view, owner * group + i));
        }
    }
}

float row_band_width(const Canvas& canvas, const View& view) {
    return canvas.width(owned_range(view, view.run.spec().heads - 1), range_style(canvas, true)) + 10;
}

void band_rows(Canvas& canvas, Rect grid, const View& view) {
    const float pitch = grid.h / static_cast<float>(view.run.spec().heads);
    const float width = row_band_width(canvas, view);
    for (Index head = 0; head < view.run.spec().heads; ++head) {
        const Rect run{grid.x, grid.y + pitch * static_cast<float>(head), grid.w, pitch};
        const bool chosen = head == view.focus.head;
        if (head > 0 && pitch > 4) canvas.fill({run.x, run.y - 1, run.w, 2}, canvas.palette.card);
        if (chosen || pitch >= 11)
            canvas.text(Point{run.x - 9, run.centre().y}, owned_range(view, head), range_style(canvas, chosen).right());
        fill_band(canvas, Rect{run.x - 5.5F, run.y, 4, pitch}.inset(0, std::min(1.0F, pitch / 8)), view, head);
        canvas.hit({run.x - width, run.y, width, pitch}, head_hit(view, head));
    }
}

}  // namespace blockscope
