#pragma once

#include "app/session/settings/settings.h"

namespace blockscope {

/// The views that only a model of real size needs.
std::vector<Setting> large_model_settings();

}  // namespace blockscope
