#include "engine/interpret/rewire.h"

#include <algorithm>
#include <cmath>

#include "engine/interpret/residual.h"

namespace blockscope {
namespace {

Index prompt_size(const Inference& run) {
    return run.graph().calls.front().tokens.size;
}

double mean_loss(const TensorView& logits, std::span<const Index> prompt) {
    require_loss(prompt);
    double total = 0;
    for (Index position = 1; position < std::ssize(prompt); ++position) {
        const std::span<const float> row = logits.row(position - 1);
        const float largest = std::ranges::max(row);
        double sum = 0;
        for (const float logit : row) sum += std::exp(logit - largest);
        total += std::log(sum) + largest - row[prompt[position]];
    }
    return total / static_cast<double>(prompt.size() - 1);
}

double median_size(const Inference& run, NodeId written, NodeId stream) {
    std::vector<double> sizes;
    for (Index row = 0; row < prompt_size(run); ++row) {
        const double size = vector_length(run.trace()[written].row(row)) / vector_length(run.trace()[stream].row(row));
        if (std::isfinite(size)) sizes.push_back(size);
    }
    std::ranges::sort(sizes);
    return sizes.empty() ? 0 : (sizes[(sizes.size() - 1) / 2] + sizes[sizes.size() / 2]) / 2;
}

}  // namespace

LayerSet& layers_for(Rewiring& rewiring, Rewire how, Block block) {
    if (how == Rewire::Parallel) return block == Block::Serial ? rewiring.parallel : rewiring.serial;
    return how == Rewire::Twice ? rewiring.twice : rewiring.skipped;
}

double prompt_loss(const Inference& run) {
    return mean_loss(run.trace()[run.graph().calls.front().logits], std::span(run.ids()).first(prompt_size(run)));
}

Steps<double> rewired_loss(const Inference& run, Index layer, Rewire how) {
    Spec spec = run.spec();
    layers_for(spec.rewiring, how, spec.block).add({layer, 1});
    // A layer that shared its norm gets a copy of it.
    FittedWeights fitted = co_await fit_weights(spec, run.trace().weights(), 0);
    GraphBuilder builder(spec, run.plan());
    const std::span<const Index> prompt = std::span(run.ids()).first(prompt_size(run));
    const NodeId logits = builder.add_call({0, std::ssize(prompt)}).logits;
    Trace trace(std::move(fitted.weights), run.trace().interventions());
    Steps<> rerun = trace.run_next(builder.graph(), prompt, BaseRun{run.graph(), run.trace()}, logits);
    co_await rerun;
    co_return mean_loss(trace[logits], prompt);
}

std::vector<WriteSize> write_sizes(const Inference& run) {
    const Spec& spec = run.spec();
    std::vector<WriteSize> sizes(spec.distinct_layers());
    for (const BlockRecord& block : run.graph().calls.front().blocks) {
        const double passes = block.place.stage == Stage::Loop ? static_cast<double>(spec.loops) : 1;
        WriteSize& mean = sizes[spec.layers_of(block.place.stage).first + block.place.layer];
        mean.attention += median_size(run, block.attention_out, block.stream_in) / passes;
        mean.ffn += median_size(run, block.ffn_out, block.stream_in) / passes;
    }
    return sizes;
}

}  // namespace blockscope
