#pragma once

#include <string>
#include <vector>

#include "engine/train/experiment.h"

namespace blockscope {

/// The names of a result's series, and the places on its x axis, in the order in which they first come.
std::vector<std::string> series_of(const ExperimentResult& result);
std::vector<std::string> places_of(const ExperimentResult& result);
/// Null if the result has no such point.
const ResultPoint* point_at(const ExperimentResult& result, const std::string& series, const std::string& place);

/// What the result shows, in sentences worked out from its numbers. Points with no finished seed are left out.
std::vector<std::string> findings_of(const Experiment& experiment, const ExperimentResult& result);

}  // namespace blockscope
