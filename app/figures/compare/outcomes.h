#pragma once

#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

struct OutcomeColumn {
    std::string title;
    const Run& run;
};

/// Two runs' answers after the chosen token beside the right one, with their accuracies on the task. It takes its
/// height off the top of `area`.
void cut_outcomes(Canvas& canvas, Rect& area, const View& view, const OutcomeColumn& first,
                  const OutcomeColumn& second);

constexpr float min_likeliest_height = 90;

/// A section with the tokens that either run finds likeliest after the chosen one, as many as fit in `height`. Nothing
/// if the runs' vocabularies differ.
void cut_likeliest(Canvas& canvas, Rect& area, const View& view, const OutcomeColumn& first,
                   const OutcomeColumn& second, float height);

}  // namespace blockscope
