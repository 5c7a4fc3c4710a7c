#include "engine/base/large_pages.h"

#include <sys/mman.h>

#include <memory>

namespace blockscope {

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = large_page_bytes;
    std::size_t room = bytes;
    if (std::align(page, page, memory, room) != nullptr) madvise(memory, room / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace blockscope
