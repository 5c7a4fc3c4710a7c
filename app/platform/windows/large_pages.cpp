#include "engine/base/large_pages.h"

namespace blockscope {

/// Windows gives them only to privileged users.
void prefer_large_pages(void* /*memory*/, Index /*bytes*/) {}

}  // namespace blockscope
