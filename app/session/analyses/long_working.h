#pragma once

#include "app/session/analyses/result_cache.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A sum is written out up to this many terms.
constexpr Index max_written_terms = 4096;
/// That many if the scene asks for every term, and otherwise as many as a large panel holds.
Index written_terms(const Scene& scene);

/// The arithmetic of a cell whose Focus has a `long_row`. A sum's terms past written_terms() are replaced
/// by their total. If it `may_lag`, it is worked out in the background.
Finding<Explanation> long_working(const View& view, bool may_lag);

/// How many terms a sum has, counting those that long_working() has replaced.
Index count_terms(const Expr& sum);

}  // namespace blockscope
