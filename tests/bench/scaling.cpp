// Multiplies the tokens, layers, loops or decoded tokens of a run by ten, and prints how its time and memory grow
// beside how its FLOPs and its count of recorded values do.
#include <fmt/core.h>
#include <malloc.h>

#include <functional>

#include "bench/timing.h"
#include "engine/graph/inference.h"

using namespace blockscope;
using namespace blockscope::bench;

namespace {

struct Workload {
    Spec spec{.layers = 4, .width = 128, .head_width = 32, .ffn_width = 512, .activation = Activation::SwiGlu};
    Index tokens = 64;
    Index decoded = 0;
};

struct Demand {
    double milliseconds = 0;
    double bytes = 0;
    double flops = 0;
    double values = 0;
};

double allocated_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

Demand measure(const Workload& load) {
    const Weights weights = fit_weights(load.spec, {}, 1).finish().weights;
    const std::vector<Index> ids(load.tokens, 1);
    Demand demand;
    std::vector<double> times;
    for (int round = 0; round < 15; ++round) {
        const double bytes_before = allocated_bytes();
        const double start = wall_milliseconds();
        Inference run(load.spec, {}, weights);
        run.feed(ids).finish();
        for (Index i = 0; i < load.decoded; ++i) run.feed(std::span(ids).first(1)).finish();
        times.push_back(wall_milliseconds() - start);
        demand = {percentile(times, 50), allocated_bytes() - bytes_before,
                  static_cast<double>(run.graph().flops(Range{0, std::ssize(run.graph().nodes)}))};
        for (const Node& node : run.graph().nodes)
            demand.values += node.is_weight() ? 0 : static_cast<double>(node.shape.size());
    }
    return demand;
}

void report(std::string_view what, Workload usual, const std::function<Index&(Workload&)>& size) {
    usual.spec.positions = Positions::RotaryHalves;
    Workload large = usual;
    size(large) *= 10;
    const Demand few = measure(usual);
    const Demand many = measure(large);
    fmt::print("| {} to {} {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", size(usual), size(large), what,
               many.milliseconds / few.milliseconds, many.flops / few.flops, many.bytes / few.bytes,
               many.values / few.values);
}

}  // namespace

int main() try {
    // Otherwise the small runs would reuse memory, and only the large ones pay for fresh pages.
    mallopt(M_MMAP_THRESHOLD, 1 << 17);
    fmt::print("| From | Time | FLOPs | Memory | Values |\n| --- | --- | --- | --- | --- |\n");
    Workload looped;
    looped.spec.layers = 1;
    looped.spec.loops = 4;
    report("tokens", {}, [](Workload& load) -> Index& { return load.tokens; });
    report("layers", {}, [](Workload& load) -> Index& { return load.spec.layers; });
    report("loops", looped, [](Workload& load) -> Index& { return load.spec.loops; });
    report("decoded tokens", {.tokens = 1, .decoded = 32}, [](Workload& load) -> Index& { return load.decoded; });
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
