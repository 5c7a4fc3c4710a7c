#pragma once

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

// Each draws at the top of `area` and takes that off, or returns false if the run is not of its kind.

/// The cup shuffle: every shuffle, with how the cups then stand and what the model says, over so many lines.
bool cut_cups_board(Canvas& canvas, Rect& area, const View& view, Index lines = 1);

/// The same in one low row: the starting cups and the shuffles.
bool cut_cups_moves(Canvas& canvas, Rect& area, const View& view);

/// A prompt with one right answer: the whole of it, above the model's so far.
bool cut_answer_board(Canvas& canvas, Rect& area, const View& view);

/// A few examples of a task with their right answers; false if there is no room for one.
bool cut_task_examples(Canvas& canvas, Rect& area, const Task& task);

}  // namespace blockscope
