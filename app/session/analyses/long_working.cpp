#include "app/session/analyses/long_working.h"

#include <fmt/core.h>

#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

/// The total is a constant, whose `source` says how many further terms it stands for.
void shorten_sum(Expr& sum, Index max_terms, std::span<const double> lines) {
    if (sum.kind != Expr::Kind::Sum || std::ssize(sum.arguments) <= max_terms + 2) return;
    // One more is kept than can be written, so that the total is never mistaken for a last term.
    const auto cut = sum.arguments.begin() + max_terms + 1;
    Expr rest{.kind = Expr::Kind::Constant, .source = sum.arguments.end() - cut - 1};
    for (auto term = cut; term != sum.arguments.end(); ++term) rest.value += evaluate(*term, lines);
    sum.arguments.erase(cut, sum.arguments.end());
    sum.arguments.push_back(rest);
    sum.arguments.shrink_to_fit();
}

}  // namespace

Index written_terms(const Scene& scene) {
    return scene.get(setting::all_terms) ? max_written_terms : 64;
}

Finding<Explanation> long_working(const View& view) {
    const CellRef ref = view.focus.trail.back();
    const Index terms = written_terms(view.scene);
    const ResultKey key{"working", fmt::format("{} {}", address_of(view.graph(), ref), terms)};
    return view.run.results.ask<Explanation>(view.scheduler, key, [run = view.run.shared_from_this(), ref, terms] {
        Explanation working = run->trace().explain(run->graph(), ref.node, ref.cell);
        const std::vector<double> values = working.evaluate();
        for (Explanation::Line& line : working.lines) shorten_sum(line.expr, terms, values);
        return working;
    });
}

Index count_terms(const Expr& sum) {
    const Expr& last = sum.arguments.back();
    return std::ssize(sum.arguments) + (last.kind == Expr::Kind::Constant ? last.source : 0);
}

}  // namespace blockscope
