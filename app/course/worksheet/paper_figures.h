#pragma once

#include "app/course/exercises/question.h"
#include "app/draw/fonts/fonts.h"

namespace blockscope {

struct PaperFigure {
    std::string caption;
    std::string svg;
};

/// What a question needs beside its text: a matrix to mark, the wiring, or the evidence of a fault. Questions that are
/// worked from their own numbers get nothing, since the panels print the result. With `solved`, only a matrix to mark
/// is given, with its answer on it. `lead_in` is the text that is printed above the question.
std::vector<PaperFigure> paper_figures(const Question& question, std::string_view lead_in, const Fonts& fonts,
                                       bool solved);

}  // namespace blockscope
