#include "engine/base/large_pages.h"

#include <sys/mman.h>

#include <memory>

namespace blockscope {

void prefer_large_pages([[maybe_unused]] const float* floats, [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = 2 << 20;
    void* start = const_cast<float*>(floats);
    std::size_t bytes = count * sizeof(float);
    if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace blockscope
