#pragma once

#include <memory>
#include <vector>

#include "engine/base/index.h"
#include "engine/base/steps.h"

namespace blockscope {

constexpr Index large_page_bytes = Index{2} << 20;

/// Asks the system to back memory that is not yet written with large pages, where it has them. With 4 KiB pages, faults
/// and address look-ups take a good part of the time of a pass through a real model. Each platform supplies it.
void prefer_large_pages(void* memory, Index bytes);

/// An empty vector with room for `count` numbers, in large pages if that is many.
std::vector<float> reserved_floats(Index count);

/// Memory that is not cleared. It starts at a cache line, and is in large pages if it is large.
std::shared_ptr<void> allocate_block(Index bytes);

/// Has the system supply fresh memory's pages now, each by one worker; two that meet on a page would both wait for it
/// to be cleared. It overwrites some of the bytes.
void touch_pages(void* memory, Index bytes, Workers& workers);

/// Hands out memory from shared blocks, so that pieces smaller than a large page still lie in one. A block lasts as
/// long as any of its pieces.
class BlockAllocator {
public:
    BlockAllocator() = default;
    /// A copy starts a block of its own.
    BlockAllocator(const BlockAllocator& /*other*/) noexcept {}
    BlockAllocator& operator=(const BlockAllocator& /*other*/) noexcept {  // NOLINT(bugprone-unhandled-self-assignment)
        block_.reset();
        unused_ = {};
        return *this;
    }
    ~BlockAllocator() = default;

    /// Starts at a cache line if all earlier sizes were whole lines.
    std::shared_ptr<void> take(Index bytes);

private:
    std::shared_ptr<void> block_;
    Range unused_;
    Index taken_ = 0;
};

}  // namespace blockscope
