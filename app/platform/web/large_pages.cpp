#include "engine/base/large_pages.h"

namespace blockscope {

/// Windows gives them only to privileged users.
void prefer_large_pages(const float* /*floats*/, Index /*count*/) {}

}  // namespace blockscope
