#pragma once

#include "app/lab/analyst.h"
#include "app/lab/focus.h"

namespace blockscope {

/// A sum is written out up to this many terms.
constexpr Index most_written_terms = 4096;

/// The arithmetic of a cell whose Focus has a `long_row`. A sum's terms past the most that can be written are replaced
/// by their total. If it `may_lag`, it is worked out in the background.
Finding<Explanation> long_working(const View& view, bool may_lag);

/// How many terms a sum has, counting those that long_working() has replaced.
Index count_terms(const Expr& sum);

}  // namespace blockscope
