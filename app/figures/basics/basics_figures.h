#pragma once

#include "app/figures/registry/figure.h"

namespace blockscope {

// Figures of one idea each, in large type, for a first lesson or the back of a room.

Figure rows_figure();
Figure one_token_figure();
Figure rotation_figure();
Figure ffn_figure();
Figure additions_figure();
Figure output_head_figure();
Figure cases_figure();
Figure cups_figure();
Figure overlap_figure();
Figure exchanges_figure();
Figure loop_costs_figure();

}  // namespace blockscope
