#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/spec.h"
#include "engine/model/weights.h"
#include "engine/text/vocabulary.h"

namespace blockscope {

/// How a model was trained here, and what came of it.
struct TrainingRecord {
    std::string task;
    Index steps = 0;
    Index seed = 0;
    /// On fresh examples, from 0 to 1.
    double accuracy = 0;
    double loss = 0;

    bool operator==(const TrainingRecord&) const = default;
};

struct Model {
    Spec spec;
    /// Empty for an untrained model, whose weights are seeded, and for a config without a checkpoint.
    Weights weights;
    Vocabulary vocabulary;
    /// The config's `model_type`; empty for a model that was not read from one.
    std::string family;
    /// For a config with a setting that changes no cost and is not implemented: a sentence that names it.
    std::string why_cost_only;
    /// Whether its checkpoint is known to be in float32, for which the limit on parameters is lower.
    bool has_float_checkpoint = false;
    std::optional<TrainingRecord> training;
    /// The ids after which decoding stops.
    std::vector<Index> end_tokens;
};

}  // namespace blockscope
