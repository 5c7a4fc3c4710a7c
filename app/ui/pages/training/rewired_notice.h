#pragma once

#include "app/session/training/rewired_accuracy.h"
#include "app/session/training/training_desk.h"
#include "app/ui/frame/ui.h"

namespace blockscope {

/// Says so while trained weights run under other wiring, and offers the twin or to train one at the desk.
void post_rewired_notice(Ui& ui, RewiredAccuracy& meter, TrainingDesk& desk);

}  // namespace blockscope
