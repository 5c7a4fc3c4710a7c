#include "engine/train/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/graph/builder.h"
#include "engine/graph/run_limits.h"
#include "engine/train/batch.h"

namespace blockscope {
namespace {

/// The logits, [examples, tokens, vocabulary], from one forward pass over `prompt` tokens and one for each later token.
Steps<std::vector<float>> decode_batch(const Spec& spec, const Plan& plan, Trace& trace, const Batch& batch,
                                       Index prompt) {
    GraphBuilder builder(spec, plan);
    std::vector<float> logits(batch.ids.size() * spec.vocabulary);
    for (Range tokens{0, prompt}; tokens.end() <= batch.tokens; tokens = {tokens.end(), 1}) {
        std::vector<Index> ids;
        for (Index example = 0; example < batch.examples; ++example) {
            const auto first = batch.ids.begin() + example * batch.tokens + tokens.first;
            ids.insert(ids.end(), first, first + tokens.size);
        }
        const NodeId fresh = builder.add_call(tokens, batch.examples).logits;
        Steps<> call = trace.run_next(builder.graph(), ids);
        co_await call;
        for (Index example = 0; example < batch.examples; ++example) {
            std::copy_n(trace[fresh].plane(example, 0), tokens.size * spec.vocabulary,
                        &logits[(example * batch.tokens + tokens.first) * spec.vocabulary]);
        }
    }
    co_return logits;
}

/// Examples of one length and one prompt length can share their forward passes.
std::map<std::pair<Index, Index>, std::vector<Example>> test_examples_by_shape(const Task& task, Index count) {
    Random random(0, "test examples");
    std::map<std::pair<Index, Index>, std::vector<Example>> groups;
    for (Index number = 0; number < count; ++number) {
        Example example = task.example(random, number, Split::Test);
        groups[{std::ssize(example.ids), example.prompt}].push_back(std::move(example));
    }
    return groups;
}

}  // namespace

void check_suits(const Task& task, const Spec& spec) {
    if (spec.vocabulary != task.spec.vocabulary) {
        throw InputError(fmt::format("The task {} has {}, but this model's vocabulary has {}.", task.name,
                                     counted(task.spec.vocabulary, "token"), grouped(spec.vocabulary)));
    }
    if (spec.positions == Positions::Learned && spec.max_positions < task.tokens) {
        throw InputError(fmt::format("The task {} needs {}, but this model has {}.", task.name,
                                     counted(task.tokens, "learned position"), spec.max_positions),
                         {{"max_positions", std::to_string(task.tokens)}});
    }
}

Steps<Evaluation> evaluate(const Task& task, Spec spec, Plan plan, Weights weights,
                           std::vector<Intervention> interventions, Index examples) {
    check_suits(task, spec);
    // Small, so that a batch stays in the processor's caches.
    constexpr Index batch_bytes = Index{4} << 20;
    const Index example_bytes = check_run_limits(spec, plan, task.tokens, 1).trace_bytes;
    const Index batch_size = std::clamp<Index>(batch_bytes / example_bytes, 1, 64);

    Score score;
    for (const auto& [shape, alike] : test_examples_by_shape(task, examples)) {
        const Index length = shape.first;
        // Without the cache every call starts from the first token, so the last call holds all the others' logits.
        const Index prompt = plan.use_cache ? shape.second : length;
        for (Index first = 0; first < std::ssize(alike); first += batch_size) {
            const Batch batch(
                std::span<const Example>(alike).subspan(first, std::min(batch_size, std::ssize(alike) - first)),
                length);
            Trace trace(weights, interventions);
            const std::vector<float> logits = co_await decode_batch(spec, plan, trace, batch, prompt);
            score.add(batch, logits, task.scoring);
        }
    }
    Evaluation result{score.accuracy(), score.loss(), examples};
    for (const Tally& skill : score.skills) result.skills.push_back(skill.share());
    co_return result;
}

}  // namespace blockscope
