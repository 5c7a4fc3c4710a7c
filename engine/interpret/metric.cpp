#include "engine/interpret/metric.h"

#include <algorithm>
#include <numeric>

namespace blockscope {

double Metric::of(std::span<const float> logits) const {
    const double zero = against
                            ? logits[*against]
                            : std::accumulate(logits.begin(), logits.end(), 0.0) / static_cast<double>(logits.size());
    return logits[answer] - zero;
}

Steps<std::vector<Attribution>> attribute(const Inference& run, Index call, Index row, Metric metric) {
    using Writer = Contribution::Writer;
    const std::vector<BlockRecord>& blocks = run.graph().calls[call].blocks;
    const Index heads = run.spec().heads;
    std::vector<Attribution> parts{{Writer::Token}};
    for (Index block = 0; block < std::ssize(blocks); ++block) {
        for (Index head = 0; head < heads; ++head) parts.push_back({Writer::Head, block, head});
        parts.push_back({Writer::Ffn, block});
    }
    const std::size_t biases = parts.size();
    parts.push_back({Writer::Biases});

    const auto share_of = [&](const Contribution& written) -> double& {
        if (written.writer == Writer::Edits && parts.size() == biases + 1) parts.push_back({Writer::Edits});
        if (written.writer == Writer::Edits) return parts.back().value;
        if (written.writer == Writer::Biases) return parts[biases].value;
        if (written.writer < Writer::Head) return parts.front().value;
        const auto block =
            std::ranges::find_if(blocks, [&](const BlockRecord& each) { return each.place.same_block(written.place); });
        return parts[1 + (block - blocks.begin()) * (heads + 1) +
                     (written.writer == Writer::Head ? written.place.head : heads)]
            .value;
    };
    // Each push is measured from the mean logit, which cancels in a difference.
    for (int side = 0; side < 2; ++side) {
        const bool is_answer = side == 0;
        const std::optional<Index> token = is_answer ? metric.answer : metric.against;
        if (!token) break;
        const LogitSplit split = co_await split_logit(run, call, row, *token, LogitZero::Mean);
        for (std::size_t i = 0; i < split.parts.size(); ++i)
            share_of(split.parts[i]) += is_answer ? split.pushes[i] : -split.pushes[i];
    }
    co_return parts;
}

}  // namespace blockscope
