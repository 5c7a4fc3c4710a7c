#include "engine/kernels/kernels.h"

namespace blockscope::kernels {

namespace baseline {
extern const Build build;
}
namespace avx2 {
extern const Build build;
}
namespace avx512 {
extern const Build build;
}

std::vector<const Build*> usable_builds() {
    std::vector<const Build*> builds{&baseline::build};
#ifdef BLOCKSCOPE_X86_KERNELS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return builds;
    // Every processor with those two also has F16C, for which Clang 14 cannot ask.
    builds.push_back(&avx2::build);
#ifndef BLOCKSCOPE_WITHOUT_AVX512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) builds.push_back(&avx512::build);
#endif
#endif
    return builds;
}

const Build& fastest() {
    static const Build& chosen = *usable_builds().back();
    return chosen;
}

}  // namespace blockscope::kernels
