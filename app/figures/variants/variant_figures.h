#pragma once

#include <optional>

#include "app/draw/text/chips.h"
#include "app/figures/registry/figure.h"

namespace blockscope {

Figure rewire_figure();
Figure experts_figure();
Figure caches_figure();

/// Opens the Train page with the open model's task and wiring. Nothing for a model without a task.
std::optional<Chip> train_chip(const View& view);

}  // namespace blockscope
