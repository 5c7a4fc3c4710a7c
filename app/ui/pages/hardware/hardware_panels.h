#pragma once

#include <memory>

#include "app/ui/frame/panel.h"

/// Panels that take the place of their figures' plain ones, to measure in the background.
namespace blockscope {

std::unique_ptr<Panel> make_fusion_panel();
std::unique_ptr<Panel> make_devices_panel();
std::unique_ptr<Panel> make_port_panel();

}  // namespace blockscope
