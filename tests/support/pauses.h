#pragma once

#include <vector>

#include "engine/base/steps.h"

namespace blockscope {

/// Stops the work at every pause and goes on, to its end. Gives the progress at each; finish() then gives the result.
template <class Result>
std::vector<double> pauses_of(Steps<Result>& steps) {
    std::vector<double> pauses;
    const Turn turn{[&](double progress) {
        pauses.push_back(progress);
        return true;
    }};
    while (!steps.advance(turn)) continue;
    return pauses;
}

}  // namespace blockscope
