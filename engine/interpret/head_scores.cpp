#include "engine/interpret/head_scores.h"

#include <algorithm>

#include "engine/base/random.h"

namespace blockscope {
namespace {

std::vector<Index> keys_of_habit(std::span<const Index> ids, Index query, HeadHabit habit) {
    std::vector<Index> keys;
    for (Index key = 0; key < query; ++key) {
        if (habit == HeadHabit::Previous ? key + 1 == query : ids[key] == ids[query])
            keys.push_back(habit == HeadHabit::Induction ? key + 1 : key);
    }
    return keys;
}

std::vector<Index> twice_said_tokens(Random& random, Index vocabulary, Index period) {
    std::vector<Index> ids;
    while (std::ssize(ids) < period) {
        if (const Index id = random.below(vocabulary); std::ranges::count(ids, id) == 0) ids.push_back(id);
    }
    ids.resize(2 * period);
    std::copy_n(ids.begin(), period, ids.begin() + period);
    return ids;
}

}  // namespace

std::vector<float> attention_from(const Inference& run, Index block, Index head, Index position) {
    const CallRecord& call = *std::ranges::find_if(
        run.graph().calls, [&](const CallRecord& each) { return each.tokens.contains(position); });
    const PlaneRef pattern = call.blocks[block].heads[head].pattern;
    const TensorView& values = run.trace()[pattern.node];
    const Dim& keys = values.shape.columns;
    std::vector<float> weights(position + 1);
    std::copy_n(values.address({pattern.plane, position - call.tokens.first, 0}), position + 1 - keys.first,
                weights.begin() + keys.first);
    return weights;
}

Steps<HeadScores> score_heads(const Inference& run) {
    const CallRecord& call = run.graph().calls.front();
    const Index heads = run.spec().heads;
    HeadScores scores;
    for (std::size_t habit = 0; habit < scores.size(); ++habit) {
        std::vector<float> sums(call.blocks.size() * heads);
        float queries = 0;
        for (Index query = 1; query < call.tokens.size; ++query) {
            const std::vector<Index> keys = keys_of_habit(run.ids(), query, static_cast<HeadHabit>(habit));
            if (keys.empty()) continue;
            ++queries;
            for (Index i = 0; i < std::ssize(sums); ++i) {
                const std::vector<float> weights = attention_from(run, i / heads, i % heads, query);
                for (const Index key : keys) sums[i] += weights[key];
            }
            co_await Pause();
        }
        if (queries == 0) continue;
        for (const float sum : sums) scores[habit].push_back(sum / queries);
    }
    co_return scores;
}

Index probe_period(const Spec& spec, Index max_tokens) {
    return std::min({Index{40}, spec.vocabulary, max_tokens / 2});
}

Steps<HeadScores> score_heads_on_random_tokens(const Inference& like, Index period) {
    if (period < 2) throw InputError("This model cannot read two different tokens twice, which the test needs.");
    Random random(0, "head scores");
    HeadScores mean;
    for (Index text = 0; text < probe_texts; ++text) {
        const std::vector<Index> ids = twice_said_tokens(random, like.spec().vocabulary, period);
        Inference run(like.spec(), like.plan(), like.trace().weights());
        co_await run.feed(ids);
        const HeadScores scores = co_await score_heads(run);
        for (std::size_t habit = 0; habit < mean.size(); ++habit) {
            mean[habit].resize(scores[habit].size());
            for (std::size_t i = 0; i < mean[habit].size(); ++i) mean[habit][i] += scores[habit][i] / probe_texts;
        }
    }
    co_return mean;
}

}  // namespace blockscope
