#pragma once

#include <string>
#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// One line of the Devices figure, across all lanes.
struct DeviceRow {
    enum class Kind { Replicated, Columns, Ops, Rows, Values, AllReduce };

    Kind kind = Kind::Ops;
    std::string label;
    std::string tip;
    /// Its steps on each device, or once for all.
    std::vector<std::vector<NodeId>> lanes;
    bool starts_group = false;
};

/// The cursor's block from top to bottom.
std::vector<DeviceRow> device_rows(const View& view);

}  // namespace blockscope
