#pragma once

// MinGW's GCC puts the first constant of each SetupField type in another section than the later ones. So that every
// file agrees on which is first, `seed` must come before `snapshot`.
#include "app/session/settings/model_settings.h"

namespace blockscope {

namespace setting {

inline constexpr SetupField backward{
    Group::Learning, "backward", "Backward pass", &Setup::backward,
    "After the logits, goes on to the prompt's loss, its gradients and one update. No further token is decoded."};
inline constexpr SetupField optimiser{Group::Learning, "optimiser", "Optimiser", &Descent::rule,
                                      "Plain gradient descent, or the first step of AdamW."};
inline constexpr SetupField step_rate{Group::Learning,
                                      "step_rate",
                                      "Rate of the step",
                                      &Descent::rate,
                                      "The learning rate of that one update.",
                                      1e-8,
                                      1000};
inline constexpr SetupField stepped{
    Group::Learning, "stepped", "Step taken", &Setup::stepped,
    "Runs the model with its weights after that update. The stored model does not change."};
inline constexpr SetupField snapshot{
    Group::Learning,
    "snapshot",
    "Snapshot",
    &Setup::snapshot,
    "For a model that was just trained, its weights at an earlier point, counted from 1. 0 is the finished model.",
    0};

inline constexpr Declared<double> nudge{
    Group::View,
    "nudge",
    "Nudge",
    "How far the Nudge panel moves its weight, as a share of the plot's reach, to the nearest tenth.",
    0.1,
    -1,
    1};

}  // namespace setting

}  // namespace blockscope
