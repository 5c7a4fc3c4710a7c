#include "engine/base/large_pages.h"

namespace blockscope {

/// WebAssembly has none.
void prefer_large_pages(void* /*memory*/, Index /*bytes*/) {}

}  // namespace blockscope
