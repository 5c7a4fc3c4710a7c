#include "app/session/models/memory.h"

#include <fmt/core.h>

#include "app/platform/abilities.h"

namespace blockscope {

void require_memory(Index bytes, std::string_view what, std::string_view remedy) {
    // Counting the free memory takes longer than a small run.
    constexpr Index always_there = Index{32} << 20;
    const Index free = bytes > always_there ? free_memory().value_or(bytes) : bytes;
    if (free >= bytes) return;
    throw InputError(fmt::format("{} needs about {:.2f} GiB of memory, and {:.2f} GiB is free here. {}", what,
                                 static_cast<double>(bytes) / 0x1p30, static_cast<double>(free) / 0x1p30, remedy));
}

}  // namespace blockscope
