#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chips.h"
#include "app/draw/text/prose.h"
#include "app/figures/registry/figure.h"
#include "app/session/check/check_file.h"
#include "app/session/check/check_words.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

float draw_check_invitation(Canvas& canvas, Rect area, const View& view) {
    const TextStyle body = canvas.body().sized(14);
    const TextStyle code{13, canvas.palette.ink, Face::Mono};
    const std::string& block = view.graph().calls[0].blocks.front().name;
    cut_paragraph(canvas, area, {{"Does your own code compute what this model computes?", body.sized(16).bold()}}, 10);
    cut_paragraph(canvas, area,
                  {{"Run it on this scene's weights and tokens, and save any of its tensors under the names that the "
                    "dataflow shows:",
                    body}},
                  10);
    cut_paragraph(
        canvas, area,
        {{fmt::format("from safetensors.torch import save_file\n"
                      "save_file({{\"{0}.attn.pattern\": pattern, \"{0}.attn.out\": out}}, \"mine.safetensors\")",
                      block),
          code}},
        10);
    cut_paragraph(canvas, area,
                  {{"Then drop that file, or a .npz, on this window. Blockscope finds the first tensor that differs, "
                    "and tries each known mistake to see which gives your numbers. It never runs your code.",
                    body}});
    return area.y;
}

void cut_check_findings(Canvas& canvas, Rect& area, const View& view, const TensorCheck& check) {
    const bool matches = check.first_difference() == nullptr;
    const TextStyle body = canvas.body().sized(14);
    cut_paragraph(canvas, area,
                  {{matches ? "✓ " : "✗ ", body.bold().in(matches ? canvas.palette.good : canvas.palette.bad)},
                   {check_verdict(check), body.bold()}});
    for (const std::string& sentence : diagnosis_sentences(check)) cut_paragraph(canvas, area, {{sentence, body}});

    std::vector<Chip> chips;
    if (const Plan& plan = view.run.plan(); plan.mistake != Mistake::None) {
        cut_paragraph(canvas, area,
                      {{fmt::format("The scene itself now makes the mistake {}. {}", name_of(plan.mistake),
                                    mistake_sentence(plan.mistake, plan.mistake_variant)),
                        body.in(canvas.palette.warning)}});
        chips.push_back(
            {"Switch the mistake off", changes_to_make(view.run, {}), false, "Compares with the sound model."});
    }
    if (const std::optional<Mistake> mistake = check.mistake()) {
        chips.push_back({fmt::format("Switch {} on", name_of(*mistake)), changes_to_make(view.run, check.diagnoses[0]),
                         false, "The model then makes this mistake in every panel, where you can step through it."});
    }
    if (chips.empty() || !canvas.interactive()) return;
    Rect row = area.cut_top(chip_height, 4);
    cut_chips(canvas, row, chips);
}

/// As many as fit, round the one on show.
void draw_checked_list(Canvas& canvas, Rect area, const TensorCheck& check, Index shown) {
    constexpr float pitch = 20;
    const Index count = std::ssize(check.tensors);
    const Index room = std::clamp<Index>(static_cast<Index>(area.h / pitch) - 1, 1, count);
    const Index first = std::clamp<Index>(shown - room / 2, 0, count - room);
    Rect heading = area.cut_top(pitch).inset(4, 0);
    canvas.text(heading.cut_right(70), "largest gap", canvas.tick().right());
    canvas.text(heading,
                room < count ? fmt::format("Tensors {} of {}", range_text({first + 1, room}), count) : "Tensors",
                canvas.note().bold());
    for (Index i = first; i < first + room; ++i) {
        const CheckedTensor& tensor = check.tensors[i];
        const Rect whole = area.cut_top(pitch);
        if (i == shown) canvas.fill(whole, canvas.palette.well, 4);
        Rect row = whole.inset(4, 0);
        canvas.text(row.cut_left(16), tensor.gap.differs ? "✗" : "✓",
                    canvas.note().bold().in(tensor.gap.differs ? canvas.palette.bad : canvas.palette.good));
        canvas.text(row.cut_right(58, 2), number_text(tensor.gap.largest, 2), canvas.tick().right());
        canvas.text(row, tensor.name, canvas.note().in(canvas.palette.ink));
        canvas.hit(whole, Hit{{setting::check_tensor.to(tensor.name)}, "Show " + tensor.name});
    }
}

/// One head of one tensor: theirs, ours, and the first less the second.
class CheckedPlanes {
public:
    CheckedPlanes(Canvas& canvas, const View& view, const CheckedTensor& tensor)
        : canvas_(canvas), view_(view), tensor_(tensor), shape_(tensor.ours.shape) {
        plane_ = view.scene.has(setting::head) ? view.focus.head * shape_.planes.size / view.run.spec().heads
                                               : tensor.gap.at.plane;
    }

    void draw(Rect area) {
        cut_heading(area.cut_top(chip_height, 4));
        const float labels = row_label_width(canvas_, view_, shape_.rows);
        const Scales scales =
            *view_.run.remember(fmt::format("check scales {} {} {} {}", view_.scene.get(setting::check_round),
                                            view_.scene.get(setting::check_file), tensor_.name, plane_),
                                [&] { return scales_of_plane(); });
        // Wide matrices lie one under another, and others side by side.
        const auto width_in = [&](Point room) {
            const Rect grid =
                fit_grid({0, 0, room.x - labels - 12, room.y - 44}, shape_.rows.size, shape_.columns.size);
            return grid.w * grid.h;
        };
        const bool stacked = width_in({area.w, area.h / 3}) > 1.1F * width_in({area.w / 3, area.h});
        const Point size = stacked ? Point{area.w, area.h / 3} : Point{area.w / 3, area.h};
        for (const Side side : {Side::Theirs, Side::Ours, Side::Difference}) {
            Rect room = stacked ? area.cut_top(size.y) : area.cut_left(size.x);
            room.cut_left(labels);
            room.cut_right(12);
            draw_side(room, side, side == Side::Difference ? scales.difference : scales.values, labels);
        }
    }

private:
    enum class Side { Theirs, Ours, Difference };
    struct Scales {
        float values = 0;
        float difference = 0;
    };

    float value(Side side, Index row, Index column) const {
        const float ours = tensor_.ours.view().at({plane_, row, column});
        const float theirs = tensor_.theirs.view().at({plane_, row, column});
        if (side == Side::Ours || is_masked(ours)) return ours;
        return side == Side::Theirs ? theirs : theirs - ours;
    }

    Scales scales_of_plane() const {
        std::array<float, 3> largest{};
        for (const Side side : {Side::Theirs, Side::Ours, Side::Difference}) {
            float& own = largest.at(static_cast<std::size_t>(side));
            for (Index row = 0; row < shape_.rows.size; ++row) {
                for (Index column = 0; column < shape_.columns.size; ++column) {
                    const float size = std::abs(value(side, row, column));
                    if (std::isfinite(size)) own = std::max(own, size);
                }
            }
        }
        const float values = scale_of(std::span(largest).first(2));
        // On a scale of its own, mere rounding would look like a fault.
        return {values, tensor_.gap.differs ? scale_of(std::span(largest).last(1)) : values};
    }

    void cut_heading(Rect row) {
        const Index planes = shape_.planes.size;
        if (planes > 1) {
            const Index group = view_.run.spec().heads / planes;
            const auto to = [&](Index plane) {
                return Changes{setting::head.to((plane + planes) % planes * group + 1)};
            };
            cut_chips(canvas_, row,
                      {{"‹", to(plane_ - 1), false, "The head before"},
                       {fmt::format("{}head {} of {}", group > 1 ? "KV " : "", plane_ + 1, planes), {}, true, ""},
                       {"›", to(plane_ + 1), false, "The next head"}},
                      Align::Right);
        }
        row.cut_left(canvas_.text(row, tensor_.name, canvas_.body().bold()), 12);
        if (row.w > 60) canvas_.text(row, axes_text(shape_.rows, shape_.columns), canvas_.tick());
    }

    void draw_side(Rect room, Side side, float scale, float labels) {
        constexpr std::array<const char*, 3> titles{"Yours", "Ours", "Yours − ours"};
        const Index rows = shape_.rows.size;
        const Index columns = shape_.columns.size;
        Rect title = room.cut_top(18, 3);
        room.cut_bottom(column_label_height, 8);
        const Rect grid = fit_grid(room, rows, columns, Align::Left);
        title.w = std::min(title.w, std::max(grid.w, 230.0F));
        if (title.w > 150) cut_legend(canvas_, title, scale);
        canvas_.text(title, titles.at(static_cast<std::size_t>(side)), canvas_.note().bold().in(canvas_.palette.ink));
        draw_cells(canvas_, grid, rows, columns, scale,
                   [&](Index row, Index column) { return value(side, row, column); });
        label_rows(canvas_, grid, view_, shape_.rows, labels);
        label_columns(canvas_, grid, view_, shape_.columns);
        if (const Cell& worst = tensor_.gap.at; tensor_.gap.differs && worst.plane == plane_)
            canvas_.outline(cell_rect(grid, rows, columns, {worst.row, 1}, {worst.column, 1}), canvas_.palette.ink, 2);
    }

    Canvas& canvas_;
    const View& view_;
    const CheckedTensor& tensor_;
    const Shape& shape_;
    Index plane_ = 0;
};

Index checked_tensor_on_show(const View& view, const TensorCheck& check) {
    const auto named = std::ranges::find(check.tensors, view.scene.get(setting::check_tensor), &CheckedTensor::name);
    if (named != check.tensors.end()) return named - check.tensors.begin();
    const CheckedTensor* first = check.first_difference();
    return first != nullptr ? first - check.tensors.data() : std::ssize(check.tensors) - 1;
}

float draw_check(Canvas& canvas, Rect area, const View& view) {
    if (!view.scene.has(setting::check_file)) return draw_check_invitation(canvas, area, view);
    const Finding<TensorCheck> found = shown_check(view);
    if (!found.current) {
        canvas.drawing.is_unfinished = found.waiting();
        const TextStyle style =
            canvas.body().sized(14).in(found.waiting() ? canvas.palette.soft_ink : canvas.palette.bad);
        return area.y +
               draw_prose(canvas, area,
                          {{found.waiting() ? "Comparing, and trying the known mistakes…" : found.problem, style}});
    }
    const TensorCheck& check = *found.value;
    cut_check_findings(canvas, area, view, check);
    area.cut_top(8);
    area.h = std::max(area.h, 330.0F);
    const float bottom = area.bottom();
    const Index shown = checked_tensor_on_show(view, check);
    if (area.w > 760) draw_checked_list(canvas, area.cut_left(280, 20), check, shown);
    CheckedPlanes(canvas, view, check.tensors[shown]).draw(area);
    return bottom;
}

std::string check_subtitle(const View& view) {
    return Path(view.scene.get(setting::check_file)).filename().string();
}

}  // namespace

std::vector<Figure> check_figures() {
    return {
        {"check", "Check your tensors",
         "Tensors that your own code saved, beside the scene's, and the known mistake that explains any difference.",
         check_subtitle, draw_check}};
}

}  // namespace blockscope
