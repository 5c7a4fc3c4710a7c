#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/change_marks.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/chips.h"
#include "app/draw/text/prose.h"
#include "app/figures/registry/figure.h"
#include "app/session/analyses/stream_table.h"
#include "app/session/compare/comparison.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

using Writer = Contribution::Writer;

std::string writer_name(const WriterRow& row) {
    constexpr std::array<std::string_view, 6> writers{"token", "position", "attention", "FFN", "biases", "edits"};
    return row.place.head >= 0 ? fmt::format("head {}", row.place.head + 1)
                               : std::string(writers.at(static_cast<std::size_t>(row.writer)));
}

Colour writer_colour(const Palette& palette, const WriterRow& row) {
    if (row.writer == Writer::Head) return row.place.head >= 0 ? palette.head(row.place.head) : palette.attention;
    return row.writer == Writer::Ffn ? palette.ffn : palette.stream;
}

std::string length_text(std::span<const float> vector) {
    const double length = vector_length(vector);
    return fixed_text(length, length < 10 ? 2 : length < 100 ? 1 : 0);
}

/// A push in the hundreds leaves no room for decimals.
std::string push_text(double push, bool with_sign) {
    return fixed_text(push, std::abs(push) < 100 ? 2 : 0, with_sign);
}

/// The colour scale's end: it holds most of every writer's numbers and, in a small model, all of the stream's.
float shares_scale(const View& view, const std::shared_ptr<const StreamTable>& table) {
    const StreamQuestion& asked = table->asked;
    return *view.run.remember(fmt::format("shares scale {} {} {} {} {}", asked.stream, asked.row, table->rows.size(),
                                          asked.unfolded.pass, asked.unfolded.layer),
                              [&] {
                                  float scale = 0;
                                  for (const WriterRow& row : table->rows) {
                                      if (!row.vector.empty())
                                          scale = std::max(scale, saturating_scale(view, row.vector, 95));
                                  }
                                  if (asked.stream != no_node && !colours_saturate(view))
                                      scale = std::max(scale, scale_of(view.run.trace()[asked.stream].row(asked.row)));
                                  return scale > 0 ? scale : 1;
                              });
}

/// Whether the panel is high enough to keep some parts in view while the rest scrolls.
bool can_pin(const Canvas& canvas) {
    return canvas.clip().h > 180;
}

class ResidualTable {
public:
    ResidualTable(Canvas& canvas, Rect area, const View& view, std::shared_ptr<const StreamTable> table)
        : canvas_(canvas), view_(view), table_(std::move(table)), scale_(shares_scale(view, table_)) {
        const bool wide = area.w > 600;
        where_ = area.cut_left(wide ? 130 : area.w > 420 ? 84 : 66, 2);
        who_ = area.cut_left(wide ? 80 : 54, 4);
        vector_ = area.cut_left(area.w * (wide ? 0.52F : 0.36F), 2);
        size_ = area.cut_left(wide ? 50 : 34, 10);
        if (view.run.with_baseline) mark_ = area.cut_right(6, 2);
        value_ = area.cut_right(wide ? 56 : 46, 2);
        bar_ = area;
        type_ = canvas.note().sized(wide ? 13 : 11.5F);

        double total = 0;
        for (const WriterRow& row : rows_) {
            total += row.push;
            min_ = std::min(min_, total);
            max_ = std::max(max_, total);
        }
    }

    float scale() const { return scale_; }

    /// The rows scroll between the headings, which stay at `heading_y`, and the sum, which stays in view too.
    float draw(float top, float heading_y, float pitch) {
        const Rect outer = canvas_.clip();
        const float first = top + heading_height;
        const float sum = first + pitch * static_cast<float>(rows_.size()) + 4;
        const float sum_y = can_pin(canvas_) ? std::max(std::min(sum, outer.bottom() - pitch - 3), first) : sum;
        draw_headings(heading_y);
        canvas_.line({{bar_x(0), heading_y + heading_height}, {bar_x(0), sum_y + pitch}}, palette_.faint_ink);

        canvas_.clip_to({outer.x, heading_y + heading_height - 1, outer.w, sum_y - heading_y - heading_height - 1});
        double total = 0;
        for (std::size_t i = 0; i < rows_.size();) {
            std::size_t end = i + 1;
            while (end < rows_.size() && rows_[end].place.same_block(rows_[i].place)) ++end;
            const Rect block{where_.x, first + pitch * static_cast<float>(i), 1, pitch * static_cast<float>(end - i)};
            if (rows_[i].place.same_block(view_.block().place)) {
                const float above = chip_height + 7 + heading_height + 2 * pitch;
                canvas_.drawing.followed = {block.x, block.y - above, 1, above + block.h + 2 * pitch + 7};
            }
            if (canvas_.shows(block)) draw_block_heading(rows_[i], block, pitch);
            for (; i < end; total += rows_[i++].push) {
                const float y = first + pitch * static_cast<float>(i);
                if (canvas_.shows({where_.x, y, 1, pitch})) draw_row(rows_[i], total, y, pitch);
            }
        }
        canvas_.set_clip(outer);
        draw_sum(total, sum_y, pitch);
        return sum + pitch;
    }

private:
    static constexpr float heading_height = 20;

    static Rect in_row(Rect column, float y, float height) { return {column.x, y, column.w, height}; }
    float bar_x(double logit) const {
        return bar_.x + bar_.w * static_cast<float>((logit - min_) / std::max(max_ - min_, 1e-9));
    }
    const CallRecord& call() const { return view_.graph().calls[asked_.call]; }

    /// The first wording that fits, or else the last.
    std::string fitting(const std::vector<std::string>& wordings, const TextStyle& style, float width) const {
        return *std::find_if(wordings.begin(), wordings.end() - 1,
                             [&](const std::string& text) { return canvas_.width(text, style) <= width; });
    }

    void draw_headings(float y) {
        const auto heading = [&](Rect column, const std::string& text, Align align, std::string tip) {
            TextStyle style = canvas_.tick();
            style.align = align;
            canvas_.text(in_row(column, y, 16), text, style);
            canvas_.tip(in_row(column, y, 16), std::move(tip));
        };
        heading({where_.x, 0, where_.w + who_.w, 0}, "→ prediction so far", Align::Left,
                "What the model would predict if it stopped after this block and went straight to its final norm and "
                "head.");
        heading(vector_, fitting({"share of the stream, columns →", "columns →"}, canvas_.tick(), vector_.w),
                Align::Left, "This writer's share of the stream as it stands at the cursor.");
        heading(size_, "size", Align::Right, "The vector's length: the root of the sum of its squares.");
        const Rect pushes{bar_.x, 0, value_.right() - bar_.x, 0};
        const std::string push = fmt::format("push on “{}”", view_.run.word(asked_.logit));
        heading(
            pushes, fitting({push + ", against the mean logit", push + " vs mean", push}, canvas_.tick(), pushes.w),
            Align::Right,
            "What this writer adds to the token's logit, less what it adds to the mean of all logits: softmax ignores "
            "a shift common to all. Each norm's divisor is held at its real value. Choose another logit in the "
            "Output panel, or search with its Find button.");
    }

    void draw_block_heading(const WriterRow& first, Rect rows, float pitch) {
        canvas_.line({{where_.x, rows.y}, {value_.right(), rows.y}}, palette_.well);
        const Place& place = first.place;
        const auto block = std::find_if(call().blocks.begin(), call().blocks.end(),
                                        [&](const BlockRecord& each) { return each.place.same_block(place); });
        if (&first == rows_.data() && block == call().blocks.end())
            canvas_.text(in_row(where_, rows.y, pitch), "embedding", type_);
        if (block == call().blocks.end()) return;

        std::string name = place_text(view_.run.spec(), place);
        if (canvas_.width(name, type_) > where_.w && place.pass >= 0)
            name = fmt::format("P{} · L{}{}", place.pass + 1, place.layer + 1, place.again ? "′" : "");
        canvas_.text(in_row(where_, rows.y, pitch), name,
                     block->nodes.contains(view_.focus.cursor) ? type_.in(palette_.ink) : type_);
        // A block has a single row where a mistake has dropped its other writers from the stream.
        if (!view_.reached(block->stream_out) || rows.h < 1.5F * pitch) return;

        const auto [word, chance] = table_->answers[block - call().blocks.begin()];
        const std::optional<Index> right = view_.run.right_answer_after(call().tokens.first + asked_.row);
        const Colour colour = !right ? palette_.ink : word == right ? palette_.good : palette_.bad;
        // The prediction follows the block's last writer.
        const Rect line = in_row(where_, rows.bottom() - pitch, pitch);
        const std::string percent = where_.w > 100 ? fmt::format("  {:.0f}%", 100 * chance) : "";
        canvas_.text(line,
                     fmt::format("→ {}{}{}", view_.run.word(word),
                                 !right          ? ""
                                 : word == right ? " ✓"
                                                 : " ✗",
                                 percent),
                     type_.in(colour).bold());
        canvas_.hit(line, Hit{{setting::logit.to(word)},
                              fmt::format("Stopped after {}, the model would give {} a probability of {:.0f}%.",
                                          place_text(view_.run.spec(), place), view_.run.word(word), 100 * chance)});
    }

    void draw_row(const WriterRow& row, double before, float y, float pitch) {
        const bool done = view_.reached(row.added_at == no_node ? call().logits : row.added_at);
        const bool chosen = row.place.head == view_.focus.head;
        const Colour colour = writer_colour(palette_, row);
        if (row.added_at == view_.focus.cursor)
            canvas_.fill({who_.x - 2, y, value_.right() - who_.x + 2, pitch}, palette_.tint(colour, 0.14F));
        const Rect name = in_row(who_, y, pitch);
        const TextStyle style = type_.in(row.place.head >= 0 || row.place.layer < 0 ? palette_.ink : colour);
        canvas_.text(name, writer_name(row), chosen ? style.bold() : style);
        if (row.added_at != no_node) {
            Changes changes = move_to_node(view_, row.added_at);
            if (row.place.head >= 0) changes.push_back(setting::head.to(row.place.head + 1));
            canvas_.hit(name, Hit{changes, "Go to the step that adds this to the stream."});
        }

        const Rect strip = in_row(vector_, y, pitch).inset(0, 1.5F);
        if (row.vector.empty()) {
            canvas_.fill(strip, palette_.well);
        } else {
            draw_cells(canvas_, strip, 1, std::ssize(row.vector), scale(),
                       [&](Index /*row*/, Index column) { return row.vector[column]; });
            if (row.vector_changed) mark_changed_corner(canvas_, strip, 6, palette_.ink);
            // The table is held, since the row is a part of it.
            canvas_.hit(strip, [strip, &row, table = table_](Point at) {
                const Index column = column_under(strip, std::ssize(row.vector), at);
                return Hit{{},
                           fmt::format("{}'s share of column {}: {}", writer_name(row), column,
                                       number_text(row.vector[column]))};
            });
            canvas_.text(in_row(size_, y, pitch), length_text(row.vector), type_.right());
        }
        draw_bar(before, before + row.push, y, pitch, done ? colour : palette_.well);
        if (!done) return;
        canvas_.text(in_row(value_, y, pitch), push_text(row.push, true), type_.in(palette_.ink).right());
        if (!row.push_before) return;
        mark_changed(y, pitch);
        canvas_.tip({bar_.x, y, mark_.right() - bar_.x, pitch},
                    fmt::format("A push of {}", change_text(row.push, *row.push_before)));
    }

    void mark_changed(float y, float pitch) {
        mark_changed_corner(canvas_, {mark_.x, y, mark_.w, pitch / 2 + 4}, mark_.w, palette_.ink);
    }

    void draw_bar(double from, double to, float y, float pitch, Colour colour) {
        const float left = bar_x(std::min(from, to));
        const float height = std::min(pitch - 4, 16.0F);
        if (!std::isfinite(from + to)) return;
        canvas_.fill({left, y + (pitch - height) / 2, std::max(1.5F, bar_x(std::max(from, to)) - left), height}, colour,
                     2);
    }

    void draw_sum(double total, float y, float pitch) {
        canvas_.line({{where_.x, y - 2}, {value_.right(), y - 2}}, palette_.faint_ink);
        const TextStyle strong = type_.in(palette_.ink).bold();
        const Rect label{where_.x, y, who_.right() - where_.x, pitch};
        canvas_.text(label, fitting({"sum: stream, logit − mean", "sum: stream, push"}, strong, label.w), strong);
        const Rect strip = in_row(vector_, y, pitch).inset(0, 1.5F);
        if (asked_.stream == no_node) {
            canvas_.fill(strip, palette_.well);
        } else {
            draw_heatmap(canvas_, strip, view_, {asked_.stream, {0, asked_.row, 0}, 1, view_.run.spec().width},
                         scale());
            canvas_.text(in_row(size_, y, pitch), length_text(view_.run.trace()[asked_.stream].row(asked_.row)),
                         strong.right());
        }
        const bool done = view_.reached(call().logits);
        draw_bar(0, total, y, pitch, done ? palette_.ink : palette_.well);
        if (!done) return;
        const CellRef logit{call().logits, {0, asked_.row, asked_.logit}};
        canvas_.text(in_row(value_, y, pitch), push_text(total, false), strong.right());
        if (std::ranges::any_of(rows_, [](const WriterRow& row) { return row.push_before.has_value(); }))
            mark_changed(y, pitch);
        canvas_.hit({bar_.x, y, value_.right() - bar_.x, pitch}, [view = view_, logit, total](Point /*at*/) {
            const double mean = mean_logit(view.run.inference, view.graph()[logit.node].place.call, logit.cell.row);
            const std::optional<float> before = value_before(view.run, logit);
            return Hit{
                select_cell(view, logit),
                fmt::format("The pushes sum to {}: the logit less the mean logit.\nThe mean is {}, and the logit {}.",
                            number_text(total, 6), number_text(mean, 6),
                            before ? change_text(view.value(logit), *before) : number_text(view.value(logit), 6))};
        });
    }

    Canvas& canvas_;
    const Palette& palette_ = canvas_.palette;
    const View& view_;
    std::shared_ptr<const StreamTable> table_;
    const StreamQuestion& asked_ = table_->asked;
    const std::vector<WriterRow>& rows_ = table_->rows;
    float scale_;
    Rect where_, who_, vector_, size_, bar_, value_, mark_;
    TextStyle type_;
    double min_ = 0;
    double max_ = 0;
};

/// Cuts the chips off `row`, and returns the question with as many heads unfolded as they say or as fit in `rows`.
StreamQuestion cut_head_choice(Canvas& canvas, Rect& row, const View& view, Index rows) {
    const Spec& spec = view.run.spec();
    const Index folded_rows = 2 * spec.executed_layers() + 4;
    const bool automatic = view.scene.is(setting::residual_heads, ResidualHeads::Auto);
    StreamQuestion question = stream_question(view);
    question.every_head = automatic ? folded_rows + spec.executed_layers() * (spec.heads - 1) <= rows
                                    : view.scene.is(setting::residual_heads, ResidualHeads::Each);
    const bool one_block = automatic && !question.every_head && folded_rows + spec.heads - 1 <= rows;
    if (one_block) question.unfolded = view.block().place;

    std::vector<Chip> chips =
        setting_chips(setting::residual_heads,
                      question.every_head ? ResidualHeads::Each
                      : one_block         ? ResidualHeads::Auto
                                          : ResidualHeads::Summed,
                      {{ResidualHeads::Each, "Every head"}, {ResidualHeads::Summed, "Heads summed"}});
    if (row.w > 340 && (one_block || (!automatic && canvas.interactive())))
        chips.push_back({"Auto",
                         {setting::residual_heads.reset()},
                         one_block,
                         "As many heads as fit: all, or those of the cursor's block.",
                         "The heads of one block"});
    cut_chips(canvas, row, chips);
    return question;
}

}  // namespace

float draw_residual(Canvas& canvas, Rect area, const View& view) {
    constexpr float min_pitch = 14;
    const Spec& spec = view.run.spec();
    Rect controls = area.cut_top(chip_height, 4);
    if (can_pin(canvas)) controls.y = std::max(controls.y, canvas.clip().y + 3);
    const StreamQuestion question =
        cut_head_choice(canvas, controls, view, static_cast<Index>((area.h - 24) / min_pitch));
    const Finding<StreamTable> found = stream_table(view, question);
    if (!found.value)
        return area.y +
               draw_prose(canvas, area,
                          {{found.waiting() ? "Splitting the stream by writer…" : found.problem, canvas.note()}});
    const std::vector<WriterRow>& rows = found.value->rows;

    const bool rescaled = spec.norm_between_passes && spec.loops > 1;
    const std::vector<Span> remark{
        {"The norm between passes rescales all that was written before it; the rows show what is left of each.",
         canvas.tick()}};
    const float remark_height = rescaled ? prose_height(canvas, area.w, remark) + 4 : 0;
    const float pitch = std::clamp((area.h - 24 - remark_height) / static_cast<float>(rows.size() + 1), min_pitch,
                                   std::clamp(area.w / 16, 30.0F, 52.0F));

    ResidualTable table(canvas, area, view, found.value);
    cut_saturating_legend(canvas, controls, view, table.scale());
    if (view.run.with_baseline && controls.w > 66) cut_change_key(canvas, controls);
    const float bottom = table.draw(area.y, controls.bottom() + 4, pitch);
    // The remark is not worth a scroll bar of its own.
    if (!rescaled || (bottom <= area.bottom() && bottom + remark_height > area.bottom() + 0.5F)) return bottom;
    return bottom + 4 + draw_prose(canvas, {area.x, bottom + 4, area.w, 0}, remark);
}

}  // namespace blockscope
