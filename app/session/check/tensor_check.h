#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session/check/check_gap.h"
#include "app/session/runs/run.h"
#include "engine/formats/saved_tensors.h"

/// Compares a learner's tensors with a run's, and finds which known mistake gives them.
namespace blockscope {

struct CheckedTensor {
    std::string name;
    /// Of one shape, with a row for each token fed.
    Tensor theirs;
    Tensor ours;
    CheckGap gap;
};

/// How a mistaken model gets the tokens after the prompt: the scene's one by one, those that it chooses itself, or the
/// scene's together with the prompt.
enum class Feeding { SceneTokens, OwnTokens, OneCall };

/// A mistake that gives all the learner's numbers. It is `None` if they lack the mistake that the scene has.
struct Diagnosis {
    Mistake mistake = Mistake::None;
    std::string variant;
    Feeding feeding = Feeding::SceneTokens;
};

struct TensorCheck {
    std::string file;
    /// The coarsest in the file, which sets the tolerance for all of it.
    Precision precision = Precision::Float64;
    /// In the order in which the model computes them.
    std::vector<CheckedTensor> tensors;
    /// In the order of the mistakes, one for each. Empty if nothing differs.
    std::vector<Diagnosis> diagnoses;

    /// Null if they all match.
    const CheckedTensor* first_difference() const;
    /// The first diagnosis, unless that is `None`.
    std::optional<Mistake> mistake() const;
};

/// Without diagnoses. Throws an InputError for an unknown name, a wrong shape or a number that is not one.
Steps<TensorCheck> compare_tensors(RunPtr run, SavedTensors saved);
/// The same, and then runs each known mistake if a tensor differs.
Steps<TensorCheck> check_tensors(RunPtr run, SavedTensors saved);

/// The run's own tensors as a right file would hold them. Throws an InputError for an unknown name.
Steps<std::vector<SavedArray>> arrays_of_run(RunPtr run, std::vector<std::string> names);

}  // namespace blockscope
