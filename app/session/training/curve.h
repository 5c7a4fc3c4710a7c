#pragma once

#include <algorithm>
#include <vector>

#include "engine/train/trainer.h"

namespace blockscope {

/// The mean over the training batches since the point before.
struct CurvePoint {
    Index step = 0;
    double loss = 0;
    double accuracy = 0;
    /// The accuracy of each of the task's skills.
    std::vector<double> skills;
};

/// Gathers steps into a point.
class StepSum {
public:
    void add(const StepReport& report) {
        ++steps_;
        sum_ = {report.step, sum_.loss + report.loss, sum_.accuracy + report.accuracy};
        skills_.resize(std::max(skills_.size(), report.skills.size()));
        for (std::size_t i = 0; i < report.skills.size(); ++i) skills_[i].add(report.skills[i]);
    }

    Index steps() const { return steps_; }

    /// Starts again from no steps.
    CurvePoint take_mean() {
        CurvePoint mean{sum_.step, sum_.loss / static_cast<double>(steps_),
                        sum_.accuracy / static_cast<double>(steps_)};
        for (const Tally& skill : skills_) mean.skills.push_back(skill.share());
        *this = {};
        return mean;
    }

private:
    Index steps_ = 0;
    CurvePoint sum_;
    std::vector<Tally> skills_;
};

}  // namespace blockscope
