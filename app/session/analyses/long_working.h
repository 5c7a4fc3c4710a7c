#pragma once

#include "app/session/results/result_cache.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A sum is written out up to this many terms.
constexpr Index max_written_terms = 4096;
/// That many if the scene asks for every term, and otherwise as many as a large panel holds.
Index written_terms(const Scene& scene);

/// The arithmetic of a cell whose Focus has a `long_row`. A sum's terms past written_terms() are replaced
/// by their total.
Finding<Explanation> long_working(const View& view);

/// How many terms a sum has, counting those that long_working() has replaced.
Index count_terms(const Expr& sum);

}  // namespace blockscope
