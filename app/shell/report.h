#pragma once

#include <string>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// What a program needs to drive the window, as JSON: the scene, the cursor, any problem, and each control's centre in
/// pixels.
/// `marks` counts presses of the Pause key, which does nothing else: a driver sends one to learn that its input has
/// been seen.
std::string window_report(const Ui& ui, float scale, Index frames, Index marks);

}  // namespace blockscope
