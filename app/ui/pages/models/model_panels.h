#pragma once

#include "app/ui/frame/panel.h"

namespace blockscope {

/// The notices about an opened model's files, and the vocabulary search.
void add_models(Contents& contents);
std::unique_ptr<Panel> token_search();

}  // namespace blockscope
