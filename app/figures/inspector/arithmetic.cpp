#include "app/figures/inspector/arithmetic.h"

#include <fmt/core.h>

#include "app/session/analyses/long_working.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using Kind = Expr::Kind;

/// How tightly an expression holds together; a looser one inside a tighter one needs brackets.
int binding_of(const Expr& expr) {
    if (expr.kind == Kind::Sum || expr.kind == Kind::Difference) return 1;
    if (expr.kind == Kind::Product || expr.kind == Kind::Quotient || expr.kind == Kind::Negation) return 2;
    return 3;
}

class Typesetter {
public:
    Typesetter(const Canvas& canvas, const View& view, const Explanation& working, float size, Index max_terms)
        : palette_(canvas.palette),
          view_(view),
          working_(working),
          plain_{size, canvas.palette.soft_ink},
          max_terms_(view.focus.long_row ? std::min(max_terms, written_terms(view.scene)) : max_terms),
          values_(working.lines.size() > 1 ? working.evaluate() : std::vector<double>{}) {}

    std::vector<Span> set() {
        const std::vector<Explanation::Line>& lines = working_.lines;
        for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
            spans_.push_back({lines[i].name, plain_.in(palette_.ink)});
            sign(" = ");
            set(lines[i].expr, 0);
            sign(" =\u00a0");
            spans_.push_back({number_text(values_[i], 5) + "\n", plain_.in(palette_.ink)});
        }
        if (!lines.empty() && lines.back().expr.kind != Kind::Constant) {
            set(lines.back().expr, 0);
            sign(" =\u00a0");
        }
        spans_.push_back({number_text(view_.value(view_.focus.trail.back())), plain_.in(palette_.ink).bold()});
        return std::move(spans_);
    }

private:
    void sign(std::string text) { spans_.push_back({std::move(text), plain_}); }

    void set(const Expr& expr, int needed) {
        const bool negative = expr.arguments.empty() && expr.kind != Kind::Line && expr.value < 0;
        const bool bracketed = binding_of(expr) < needed || (negative && needed > 3);
        if (bracketed) sign("(");
        switch (expr.kind) {
            case Kind::Operand: set_operand(expr); break;
            case Kind::Constant: sign(number_text(expr.value, 6)); break;
            case Kind::Line: spans_.push_back({working_.lines[expr.source].name, plain_.in(palette_.ink)}); break;
            case Kind::Sum: set_sum(expr); break;
            case Kind::Difference: set_joined(expr, "\u00a0−\u00a0", 1, 2); break;
            case Kind::Product: set_joined(expr, "\u00a0×\u00a0", 2, 2); break;
            case Kind::Quotient: set_joined(expr, " / ", 2, 3); break;
            case Kind::Function: set_function(expr); break;
            case Kind::Square:
                set_tight(expr.arguments[0]);
                sign("²");
                break;
            case Kind::Root:
            case Kind::Negation:
                sign(expr.kind == Kind::Root ? "√" : "−");
                set_tight(expr.arguments[0]);
                break;
        }
        if (bracketed) sign(")");
    }

    /// Under a root, a square or a minus, even a negative number needs brackets.
    void set_tight(const Expr& expr) { set(expr, expr.arguments.empty() && expr.value < 0 ? 4 : 3); }

    void set_joined(const Expr& expr, const std::string& between, int first, int later) {
        for (const Expr& argument : expr.arguments) {
            const bool is_first = &argument == expr.arguments.data();
            if (!is_first) sign(between);
            set(argument, is_first ? first : later);
        }
    }

    void set_function(const Expr& expr) {
        constexpr std::array<std::string_view, 7> openings{"exp(", "erf(", "tanh(",       "cos(",
                                                           "sin(", "ln(",  "max(0,\u00a0"};
        sign(std::string(openings.at(static_cast<std::size_t>(expr.function))));
        set(expr.arguments[0], 0);
        sign(")");
    }

    void set_sum(const Expr& expr) {
        const Index count = count_terms(expr);
        const Index shown = count <= max_terms_ + 1 ? count : max_terms_;
        for (Index i = 0; i < shown; ++i) {
            if (i > 0) sign(" + ");
            set(expr.arguments[i], 1);
        }
        if (shown == count) return;
        double rest = 0;
        for (const Expr& term : std::span(expr.arguments).subspan(shown)) rest += evaluate(term, values_);
        sign(" + ");
        spans_.push_back({fmt::format("[{}\u00a0more:\u00a0{}]", grouped(count - shown), number_text(rest, 5)),
                          plain_.in(palette_.ink),
                          Hit{{setting::all_terms.to(true), setting::maximised.to("inspector")},
                              "The sum of the terms left out. Click to write them out."}});
    }

    void set_operand(const Expr& expr) {
        const CellRef ref{view_.graph()[view_.focus.trail.back().node].inputs[expr.source], expr.cell};
        const Node& node = view_.graph()[ref.node];
        const Colour colour = palette_.of(node);
        spans_.push_back({.text = number_text(expr.value),
                          .style = plain_.in(colour),
                          .background = node.is_weight() ? palette_.well : palette_.tint(colour),
                          .hit_at = [view = view_, ref](Point /*at*/) {
                              return Hit{select_cell(view, ref, std::ssize(view.focus.trail)),
                                         fmt::format("{} ({})\n{}\nClick to see where it comes from.",
                                                     title_of(view.run, ref.node), view.graph()[ref.node].name,
                                                     cell_text(view.run, ref))};
                          }});
    }

    const Palette& palette_;
    const View& view_;
    const Explanation& working_;
    TextStyle plain_;
    Index max_terms_;
    std::vector<double> values_;
    std::vector<Span> spans_;
};

}  // namespace

std::vector<Span> typeset_working(const Canvas& canvas, const View& view, float size, Index max_terms) {
    if (!view.focus.long_row) return typeset_working(canvas, view, view.focus.working, size, max_terms);
    const Finding<Explanation> found = long_working({view.scene, view.run, view.focus});
    return typeset_working(canvas, view, found.current ? *found.value : view.focus.working, size, max_terms);
}

std::vector<Span> typeset_working(const Canvas& canvas, const View& view, const Explanation& working, float size,
                                  Index max_terms) {
    return Typesetter(canvas, view, working, size, max_terms).set();
}

}  // namespace blockscope
