#pragma once

#include <array>
#include <vector>

#include "engine/graph/inference.h"

namespace blockscope {

/// What a head can be seen to do. It looks at the token before; at earlier copies of its own token; or at the tokens
/// that followed those copies.
enum class HeadHabit : std::uint8_t { Previous, Duplicate, Induction };

/// By habit, and then block × heads + head: the mean share of attention that goes where the habit says, over the tokens
/// that have such a place to look. A habit for which no token has one is empty.
using HeadScores = std::array<std::vector<float>, 3>;

/// On the prompt of this run.
Steps<HeadScores> score_heads(const Inference& run);

/// The different tokens of a random text, which is then said twice.
Index probe_period(const Spec& spec, Index max_tokens);
constexpr Index probe_texts = 4;

/// On seeded texts of `period` different tokens, each said twice, with the weights and mutes of `like`.
Steps<HeadScores> score_heads_on_random_tokens(const Inference& like, Index period);

/// The weights that one head gives from the token at `position` to it and all before it. Those outside a window are 0.
std::vector<float> attention_from(const Inference& run, Index block, Index head, Index position);

}  // namespace blockscope
