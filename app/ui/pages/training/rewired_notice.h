#pragma once

#include "app/session/training/training_state.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// Says so while trained weights run under other wiring, and offers the twin or to train one.
void post_rewired_notice(Ui& ui, TrainingState& training);

}  // namespace blockscope
