#include "app/figures/why/word_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

constexpr float largest_word_type = 24;
constexpr float smallest_word_type = 13;
constexpr float share_row_height = 20;

struct LineSetter {
    const Canvas& canvas;
    const View& view;
    float size = largest_word_type;

    float gap() const { return size / 4; }
    float ellipsis() const { return size + gap(); }
    /// Measured in bold, so that no box moves when another token is chosen.
    float width_of(Index position) const {
        const float text = canvas.width(view.run.token_at(position), canvas.body().sized(size).bold());
        return std::clamp(text + size * 0.6F, std::max(30.0F, size * 1.4F), 12 * size);
    }
    float width_of(const std::set<Index>& shown, Index count) const {
        float width = *shown.rbegin() + 1 < count ? ellipsis() : 0;
        for (const Index position : shown)
            width += width_of(position) + gap() + (position > 0 && !shown.contains(position - 1) ? ellipsis() : 0);
        return width;
    }
};

/// Makes the type as small as it must be, and then leaves out what still does not fit.
std::set<Index> fit_words(LineSetter& setter, float room, Index count, std::span<const float> weights) {
    const Index chosen = setter.view.focus.token;
    std::vector<Index> wanted(count);
    std::iota(wanted.begin(), wanted.end(), 0);
    if (static_cast<float>(count) * 30 < room) {
        std::set<Index> all(wanted.begin(), wanted.end());
        while (setter.size > smallest_word_type && setter.width_of(all, count) > room) --setter.size;
        if (setter.width_of(all, count) <= room) return all;
    }
    setter.size = smallest_word_type + 1;
    const auto priority = [&](Index position) {
        const float weight = position < std::ssize(weights) && weights[position] >= 0.03F ? weights[position] : 0;
        return std::tuple(position != chosen, -weight, std::abs(position - chosen), position);
    };
    std::ranges::sort(wanted, {}, priority);
    std::set<Index> shown{chosen};
    for (const Index position : std::span(wanted).subspan(1)) {
        shown.insert(position);
        if (setter.width_of(shown, count) <= room) continue;
        shown.erase(position);
        break;
    }
    return shown;
}

void draw_arc(Canvas& canvas, Rect from, Rect to, float rise, float weight) {
    if (!(weight >= 0.01F)) return;
    const bool to_itself = from.x == to.x;
    const float start = from.centre().x + (to_itself ? from.w * 0.4F : 0);
    const float end = to.centre().x + (to_itself ? from.w * 0.1F : 0);
    constexpr int segments = 40;
    std::vector<Point> points;
    for (int i = 0; i <= segments; ++i) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(i) / segments;
        points.push_back(
            {(start + end) / 2 + (start - end) / 2 * std::cos(angle), from.y - 2 - rise * std::sin(angle)});
    }
    canvas.line(std::move(points), canvas.palette.tint(canvas.palette.attention, std::min(1.0F, 0.3F + 1.6F * weight)),
                1 + std::min(weight, 1.0F) * (to_itself ? 3.0F : 7.0F));
}

void draw_word(Canvas& canvas, Rect box, const LineSetter& setter, Index position, std::optional<float> weight) {
    const Palette& palette = canvas.palette;
    const View& view = setter.view;
    const bool chosen = position == view.focus.token;
    const bool later = position > view.focus.token;
    canvas.fill(box, chosen ? palette.ink : attention_shade(palette, weight.value_or(0)), setter.size / 4);
    const TextStyle style = canvas.body()
                                .sized(setter.size)
                                .centred()
                                .in(chosen  ? palette.card
                                    : later ? palette.faint_ink
                                            : palette.ink);
    canvas.text(box, view.run.token_at(position), chosen || weight >= 0.3F ? style.bold() : style);
    if (weight >= 0.05F) {
        const TextStyle share =
            canvas.body().sized(std::min(14.0F, box.w / 2.9F)).in(palette.attention).bold().centred();
        canvas.text(Point{box.centre().x, box.bottom() + share_row_height / 2 + 1}, percent_text(*weight), share);
    }
    std::string tip = fmt::format("Token {}.", position + 1);
    if (weight) tip += fmt::format(" Its share of the attention is {}.", number_text(*weight, 3));
    if (later) tip += " No token can look at a later one.";
    canvas.hit(box, Hit{select_token(position), tip + (chosen ? "" : " Click to choose it.")});
}

}  // namespace

Colour attention_shade(const Palette& palette, float weight) {
    return blend(palette.well, palette.attention, weight > 0 ? 0.42F * std::min(weight, 1.0F) : 0);
}

WordLine draw_word_line(Canvas& canvas, Rect area, const View& view, std::span<const float> weights) {
    const Index count = view.call().tokens.end();
    LineSetter setter{canvas, view};
    const std::set<Index> shown = fit_words(setter, area.w, count, weights);
    area.cut_bottom(share_row_height);
    Rect row = area.cut_bottom(setter.size * 1.85F);

    const auto cut_ellipsis = [&] {
        canvas.text(row.cut_left(setter.size, setter.gap()), "…", canvas.note().centred());
    };
    std::map<Index, Rect> boxes;
    for (const Index position : shown) {
        if (position > 0 && !shown.contains(position - 1)) cut_ellipsis();
        boxes[position] = row.cut_left(std::min(setter.width_of(position), row.w), setter.gap());
    }
    if (*shown.rbegin() + 1 < count) cut_ellipsis();

    const auto weight_of = [&](Index at) {
        return at < std::ssize(weights) ? std::optional(weights[at]) : std::nullopt;
    };
    std::vector<Index> faintest_first(shown.begin(), shown.end());
    std::ranges::stable_sort(faintest_first, {}, [&](Index at) { return weight_of(at) > 0.0F ? weights[at] : 0; });
    const Rect from = boxes.at(view.focus.token);
    const float longest = std::max(from.centre().x - area.x, 240.0F);
    for (const Index position : faintest_first) {
        const Rect to = boxes.at(position);
        const float rise = std::max(12.0F, (area.h - 8) * std::sqrt((from.centre().x - to.centre().x) / longest));
        draw_arc(canvas, from, to, rise, weight_of(position).value_or(0));
    }
    for (const auto& [position, box] : boxes) draw_word(canvas, box, setter, position, weight_of(position));
    return {{row.x - setter.gap() - boxes.rbegin()->second.w, row.y, boxes.rbegin()->second.w, row.h},
            setter.size,
            std::ssize(shown) == count};
}

}  // namespace blockscope
