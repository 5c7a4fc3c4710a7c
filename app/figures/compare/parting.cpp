#include <fmt/core.h>

#include "app/draw/heatmap/cells.h"
#include "app/draw/text/chip_rows.h"
#include "app/draw/text/prose.h"
#include "app/figures/compare/differences.h"
#include "app/session/compare/comparison.h"
#include "app/session/models/shape_run.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class PartingPainter {
public:
    PartingPainter(Canvas& canvas, const View& a, const View& b)
        : canvas_(canvas), a_(a), b_(b), comparison_(*a.run.with_b) {}

    void cut(Rect& area) {
        cut_paragraph(canvas_, area, parting_spans(), 4);
        cut_gap_strip(area);
    }

private:
    TextStyle plain() const { return canvas_.note().in(canvas_.palette.ink); }

    const TensorGap& gap_at(const Parting& parting) const {
        return (parting.in_other ? comparison_.backward : comparison_.forward)[parting.node];
    }

    Span link_to(const Parting& parting) const {
        const View& side = parting.in_other ? b_ : a_;
        Changes changes = move_to_node(side, parting.node);
        changes.push_back(setting::cell.to(address_of(side.graph(), {parting.node, gap_at(parting).worst})));
        const Colour colour = canvas_.palette.role(side.graph()[parting.node].role);
        return {op_words(side.run, parting.node) + (parting.in_other ? " of B" : ""), plain().in(colour).bold(),
                Hit{changes, "Go to this op, and to its cell with the largest gap."}, Span::Script::None,
                canvas_.palette.tint(colour)};
    }

    std::vector<Span> parting_spans() const {
        const std::optional<Parting> any = first_parting(a_.run, comparison_, false);
        const std::optional<Parting> real = first_parting(a_.run, comparison_, true);
        Index compared = 0;
        float largest = 0;
        for (const NodeId id : a_.graph().steps) {
            compared += comparison_.forward[id].compared;
            largest = std::max(largest, comparison_.forward[id].largest);
        }
        if (!any) {
            return {{"Nowhere. ", plain().bold()},
                    {fmt::format("All {} that both sides compute are exactly equal.", counted(compared, "number")),
                     plain()}};
        }
        if (!real) {
            return {{"Only by rounding. ", plain().bold()},
                    {fmt::format("The largest gap in {} is {}. The first is at ", counted(compared, "number"),
                                 number_text(largest, 2)),
                     plain()},
                    link_to(*any),
                    {".", plain()}};
        }
        const TensorGap& gap = gap_at(*real);
        std::vector<Span> spans{{"First at ", plain()},
                                link_to(*real),
                                {fmt::format(". The gap there reaches {}, in values within ±{}.",
                                             number_text(gap.largest, 3), number_text(gap.size, 3)),
                                 plain()}};
        if (a_.run.source().name != b_.run.source().name)
            spans.push_back({" The two models have different weights.", plain()});
        if (!gap_at(*any).is_real()) {
            spans.insert(
                spans.end(),
                {{" A rounding-sized gap of " + number_text(gap_at(*any).largest, 2) + " comes earlier, at ", plain()},
                 link_to(*any),
                 {".", plain()}});
        }
        return spans;
    }

    /// A mark for each of A's steps in this call: tall for a real gap, short for rounding, a line for none.
    void draw_gap_mark(Rect slot, const TensorGap& gap) {
        const Palette& palette = canvas_.palette;
        const float height = gap.compared == 0 || gap.is_real() ? slot.h : gap.differing > 0 ? slot.h / 2 : 2;
        const Colour colour = gap.compared == 0 ? palette.rule : gap.is_real() ? palette.bad : palette.soft_ink;
        canvas_.fill({slot.x, slot.bottom() - height, std::max(slot.w - (slot.w > 3 ? 1.0F : 0), 1.0F), height},
                     colour);
    }

    void cut_gap_strip(Rect& area) {
        const Range steps = steps_in(a_.graph(), a_.call().nodes);
        const Rect strip = area.cut_top(12, 7);
        const auto slot_of = [=](Index step) { return span_of_columns(strip, {step - steps.first, 1}, steps.size); };
        for (Index step = steps.first; step < steps.end(); ++step)
            draw_gap_mark(slot_of(step), comparison_.forward[a_.graph().steps[step]]);
        const float x = slot_of(a_.focus.step).centre().x;
        canvas_.arrow_head({x, strip.bottom() + 9}, {x, strip.bottom() + 1}, canvas_.palette.ink, 5);
        canvas_.hit(strip, [=, view = a_](Point at) {
            const Index step = steps.first + column_under(strip, steps.size, at);
            const NodeId id = view.graph().steps[step];
            const TensorGap& gap = view.run.with_b->forward[id];
            const std::string what = gap.compared == 0    ? "only A has this op"
                                     : gap.differing == 0 ? "exactly equal"
                                                          : "the largest gap is " + number_text(gap.largest, 3);
            return Hit{move_to(view, step), op_words(view.run, id) + ": " + what, slot_of(step)};
        });

        Rect key = area.cut_top(12, 6);
        if (key.w > 300) key.cut_left(canvas_.text(key, "A's ops →", canvas_.tick()), 10);
        const auto explain = [&](std::string_view words, const TensorGap& sample) {
            draw_gap_mark(key.cut_left(6, 3).inset(0, 1), sample);
            key.cut_left(canvas_.text(key, words, canvas_.tick()), 9);
        };
        explain("equal", {.compared = 1});
        explain("rounding", {.compared = 1, .differing = 1});
        explain("real gap", {.compared = 1, .differing = 1, .largest = 1});
        explain("not in B", {});
    }

    Canvas& canvas_;
    const View& a_;
    const View& b_;
    const Comparison& comparison_;
};

/// A block's norms share one title.
std::string norm_owner(const Run& run, const Node& node) {
    if (node.part != Part::BranchNorm || run.layer_at(node.place).shares_norm()) return {};
    return node.branch == Role::Ffn ? "FFN's " : "attention's ";
}

}  // namespace

std::string op_words(const Run& run, NodeId id) {
    const Place& place = run.graph()[id].place;
    std::vector<std::string> where;
    if (place.layer >= 0) where.push_back(place_text(run.spec(), place));
    if (place.head >= 0) where.push_back(fmt::format("head {}", place.head + 1));
    if (run.request.calls > 1) where.push_back(fmt::format("call {}", place.call + 1));
    return norm_owner(run, run.graph()[id]) + title_of(run, id) +
           (where.empty() ? "" : " (" + joined(where, " · ") + ")");
}

void cut_parting(Canvas& canvas, Rect& area, const View& a, const View& b) {
    cut_section(canvas, area, "Where the two runs first differ",
                fmt::format("Every op is compared with the op that does its job on the other side. A gap counts as "
                            "rounding-sized up to {} of the tensor's largest value.",
                            number_text(rounding_share)));
    PartingPainter(canvas, a, b).cut(area);
}

}  // namespace blockscope
