#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/session/runs/run.h"
#include "app/session/scene/cell_address.h"

namespace blockscope {

/// A gap of at most this share of a tensor's largest value is what another order of 32-bit sums can leave.
constexpr float rounding_share = 1e-4F;

/// How one tensor of a run stands to the same numbers in another run, however that arranges them.
struct TensorGap {
    /// Cells from `first` up to `end` are held by the other run's `node`, at their own indices plus `shift`.
    struct Overlap {
        NodeId node = no_node;
        Cell first;
        Cell end;
        Cell shift;
    };

    /// Empty if the other run computes no such thing.
    std::vector<Overlap> overlaps;
    Index compared = 0;
    Index differing = 0;
    /// The largest difference and where it is, and the largest finite value on either side.
    float largest = 0;
    Cell worst;
    float size = 0;
    /// By plane and row, and empty if nothing differs: whether the row does, and its largest difference.
    std::vector<bool> row_differs;
    std::vector<float> row_largest;

    bool is_real() const { return largest > rounding_share * size; }
};
/// By node.
using TensorGaps = std::vector<TensorGap>;

/// A run set against another, tensor by tensor.
struct Comparison {
    RunPtr other;
    /// For the run's own nodes, and for the other's.
    TensorGaps forward;
    TensorGaps backward;
};

Steps<std::shared_ptr<const Comparison>> compare_runs(const Run& run, const RunPtr& other);

/// The other run's cell that holds the same number of the model.
std::optional<CellRef> counterpart(const TensorGaps& gaps, const CellRef& ref);

/// `to` − `from`; 0 where both are masked or both are NaN, and infinite where only one is.
float value_gap(float from, float to);

/// An op at which two runs differ, in the run's own graph or else in the other's.
struct Parting {
    NodeId node = no_node;
    bool in_other = false;
};
/// The first op that differs by more than rounding or, without `real`, at all.
std::optional<Parting> first_parting(const Run& run, const Comparison& comparison, bool real);

/// Whether the run's interventions changed any number of this tensor.
bool is_changed(const Run& run, NodeId id);
/// What the cell holds without the run's interventions, if that is something else.
std::optional<float> value_before(const Run& run, const CellRef& ref);

}  // namespace blockscope
