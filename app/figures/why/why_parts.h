#pragma once

#include <string>

#include "app/draw/text/chip_rows.h"
#include "app/session/analyses/why.h"

// What several of the figures that ask why are made of.
namespace blockscope {

/// “Mary”
std::string quoted_word(const Run& run, Index id);
/// "layer 3", or "pass 2" for one layer that loops.
std::string block_label(const Run& run, Index block);
/// "layer 10, head 10". For a checkpoint it adds the name that papers use, which count from 0: "(9.9 in papers)".
std::string head_label(const Run& run, HeadChoice head);
/// "the logit of “Mary” minus that of “John”"
std::string metric_text(const Run& run, const Metric& metric);

/// For a model to which the loss on the prompt means little: says so, and offers one that predicts text.
void cut_other_task_notice(Canvas& canvas, Rect& area, const View& view);

/// For the tokens that a metric is about, among the likeliest after this position of the untouched run, and `also`.
std::vector<ChipGroup> metric_chips(const View& view, const Metric& metric, Index position,
                                    std::optional<Index> also = {});
/// For the layer and the head.
std::vector<ChipGroup> head_chips(const View& view, HeadChoice chosen);

/// Stops a sweep, or goes on with it. It keeps its place when the sweep ends, so that the map does not move.
ChipGroup sweep_chips(const View& view, bool is_whole);

}  // namespace blockscope
