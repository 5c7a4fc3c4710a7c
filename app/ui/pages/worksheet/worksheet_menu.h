#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// Adds File > Worksheet.
void add_worksheets(Contents& contents);

}  // namespace blockscope
