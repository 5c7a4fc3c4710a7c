#include "engine/base/large_pages.h"

namespace blockscope {

std::vector<float> reserved_floats(Index count) {
    std::vector<float> floats;
    floats.reserve(count);
    prefer_large_pages(floats.data(), count);
    return floats;
}

}  // namespace blockscope
