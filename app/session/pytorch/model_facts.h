#pragma once

#include "app/session/pytorch/code_template.h"
#include "app/session/pytorch/module_layout.h"

namespace blockscope {

/// What the templates need to know of a model. With `cached`, its attention reads and extends a KV cache.
CodeFacts model_facts(const Spec& spec, const ModuleLayout& layout, bool cached = false);

}  // namespace blockscope
