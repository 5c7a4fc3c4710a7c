#pragma once

#include <vector>

#include "app/draw/text/prose.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The inspected cell's arithmetic as running text, a line for each line of working. Operands lead to their own cells.
/// A sum of more than `max_terms` terms shows the first few and the total of the rest.
std::vector<Span> typeset_working(const Canvas& canvas, const View& view, float size, Index max_terms);
/// The same for working that is at hand. If that has no lines, only the cell's value is set.
std::vector<Span> typeset_working(const Canvas& canvas, const View& view, const Explanation& working, float size,
                                  Index max_terms);

}  // namespace blockscope
