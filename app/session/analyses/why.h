#pragma once

#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "engine/interpret/embedding_map.h"
#include "engine/interpret/head_scores.h"
#include "engine/interpret/logit_lens.h"
#include "engine/interpret/metric.h"

// What the figures that ask why need to know of a run.
namespace blockscope {

/// The run without its interventions, where that is at hand.
const Run& untouched(const Run& run);

/// The scene's `logit`, or else `fallback`, against the scene's `against`.
Metric chosen_metric(const View& view, Index fallback);
/// For the chosen token and logit.
Finding<std::vector<Attribution>> attribution(const View& view);

struct HeadChoice {
    Index block = 0;
    Index head = 0;
};
/// What the scene leaves open, by `chosen_layer`, `step` and `head`, is filled by the head that adds most to the chosen
/// logit. Nothing while that is being worked out.
std::optional<HeadChoice> chosen_head(const View& view);
Changes choose_head(HeadChoice choice);

using LensGrid = std::vector<std::vector<LensReading>>;
/// Without ranks.
Finding<LensGrid> lens_over(const View& view, Range tokens);
/// The chosen token's column, with the ranks of the chosen logit.
Finding<LensGrid> lens_at_token(const View& view);

/// The different tokens of the random texts that heads are measured on.
Index head_probe_period(const Run& run);
/// On those texts or on the prompt, as the scene says.
Finding<HeadScores> head_scores(const View& view);

struct Neighbourhood {
    std::vector<Neighbour> nearest;
    /// On the map: the token itself, its nearest neighbours and, from a small vocabulary, all the others.
    std::vector<Index> tokens;
    EmbeddingMap map;
};
Finding<Neighbourhood> neighbourhood(const View& view, Index token);

}  // namespace blockscope
