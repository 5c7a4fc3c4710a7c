#include "engine/train/batch.h"

#include <algorithm>
#include <cmath>

#include "engine/kernels/kernels.h"

namespace blockscope {

Batch::Batch(std::span<const Example> from, Index length)
    : examples(std::ssize(from)),
      tokens(length),
      ids(examples * tokens),
      targets(ids.size(), no_target),
      skills(ids.size(), no_skill) {
    for (Index i = 0; i < examples; ++i) {
        std::copy(from[i].ids.begin(), from[i].ids.end(), ids.begin() + i * tokens);
        std::copy(from[i].targets.begin(), from[i].targets.end(), targets.begin() + i * tokens);
        std::copy(from[i].skills.begin(), from[i].skills.end(), skills.begin() + i * tokens);
    }
}

void Score::add(const Batch& batch, std::span<const float> logits, Scoring scoring) {
    const Index vocabulary = std::ssize(logits) / std::ssize(batch.ids);
    std::vector<float> chances(logits.size());
    kernels::fastest().softmax(std::ssize(batch.ids), vocabulary, logits.data(), chances.data());

    for (Index example = 0; example < batch.examples; ++example) {
        Index asked = 0;
        Index hits = 0;
        bool last_hit = false;
        for (Index at = example * batch.tokens; at < (example + 1) * batch.tokens; ++at) {
            const Index target = batch.targets[at];
            if (target == no_target) continue;
            const std::span<const float> row = logits.subspan(at * vocabulary, vocabulary);
            const Index best = std::max_element(row.begin(), row.end()) - row.begin();
            // Measured from the likeliest token, since the target's own chance may have rounded to 0.
            const float loss = row[best] - row[target] - std::log(chances[at * vocabulary + best]);
            loss_sum += loss;
            last_hit = best == target && !std::isnan(loss);
            hits += last_hit ? 1 : 0;
            ++asked;
            if (const Index skill = batch.skills[at]; skill != no_skill) {
                skills.resize(std::max<Index>(std::ssize(skills), skill + 1));
                for (Tally* tally : {&skills[skill], &answers}) tally->add({last_hit ? 1 : 0, 1});
            }
        }
        targets += asked;
        if (scoring == Scoring::EachToken) answers.add({hits, asked});
        if (scoring == Scoring::LastToken) answers.add({last_hit ? 1 : 0, 1});
        if (scoring == Scoring::WholeAnswer) answers.add({hits == asked ? 1 : 0, 1});
    }
}

void loss_gradient(const Batch& batch, std::span<const float> probabilities, std::vector<float>& d_logits) {
    const Index rows = std::ssize(batch.targets);
    const Index vocabulary = std::ssize(probabilities) / rows;
    const float share =
        1 / static_cast<float>(rows - std::count(batch.targets.begin(), batch.targets.end(), no_target));
    d_logits.assign(probabilities.size(), 0);
    for (Index row = 0; row < rows; ++row) {
        if (batch.targets[row] == no_target) continue;
        kernels::add(vocabulary, &probabilities[row * vocabulary], &d_logits[row * vocabulary], share);
        d_logits[row * vocabulary + batch.targets[row]] -= share;
    }
}

}  // namespace blockscope
