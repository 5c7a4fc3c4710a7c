#include "engine/base/large_pages.h"

#include <algorithm>
#include <utility>

namespace blockscope {

std::vector<float> reserved_floats(Index count) {
    std::vector<float> floats;
    floats.reserve(count);
    prefer_large_pages(floats.data(), count * Index{sizeof(float)});
    return floats;
}

std::shared_ptr<void> allocate_block(Index bytes) {
    if (!std::in_range<std::size_t>(bytes)) throw std::bad_alloc();
    const auto alignment = static_cast<std::align_val_t>(bytes >= 8 * large_page_bytes ? large_page_bytes : 64);
    std::shared_ptr<void> block(::operator new(bytes, alignment),
                                [alignment](void* memory) { ::operator delete(memory, alignment); });
    prefer_large_pages(block.get(), bytes);
    return block;
}

void touch_pages(void* memory, Index bytes, Workers& workers) {
    constexpr Index small_page_bytes = 4096;
    const auto before = static_cast<Index>(reinterpret_cast<std::uintptr_t>(memory) % large_page_bytes);
    workers.share((before + bytes + large_page_bytes - 1) / large_page_bytes, [&](Index page) {
        const Index end = std::min(bytes, (page + 1) * large_page_bytes - before);
        for (Index at = std::max<Index>(0, page * large_page_bytes - before); at < end; at += small_page_bytes)
            static_cast<char*>(memory)[at] = 0;
    });
}

std::shared_ptr<void> BlockAllocator::take(Index bytes) {
    constexpr Index largest_block = 32 * large_page_bytes;
    taken_ += bytes;
    // Up to a piece is wasted at the end of each block, and blocks grow so that a small model takes little.
    if (bytes > largest_block / 8) return allocate_block(bytes);
    if (bytes > unused_.size) {
        unused_ = {0, std::min(taken_, largest_block)};
        block_ = allocate_block(unused_.size);
    }
    std::shared_ptr<void> piece(block_, static_cast<char*>(block_.get()) + unused_.first);
    unused_ = {unused_.first + bytes, unused_.size - bytes};
    return piece;
}

}  // namespace blockscope
