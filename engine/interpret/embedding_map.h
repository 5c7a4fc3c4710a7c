#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/base/steps.h"
#include "engine/model/tensor.h"

namespace blockscope {

struct Neighbour {
    Index token = 0;
    float cosine = 0;
};

/// The `count` other rows of `table` that point most nearly the way that this token's does, nearest first.
Steps<std::vector<Neighbour>> nearest_embeddings(TensorView table, Index token, Index count);

/// Some rows of a table, scaled to length 1 and seen along their first two principal components.
struct EmbeddingMap {
    std::vector<std::array<float, 2>> points;
    /// The share of their variance that the two hold.
    float share_shown = 0;
};
/// The first token lands at no negative coordinate, which settles the signs.
EmbeddingMap map_embeddings(const TensorView& table, std::span<const Index> tokens);

}  // namespace blockscope
