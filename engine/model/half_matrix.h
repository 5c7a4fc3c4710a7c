#pragma once

#include <memory>

#include "engine/base/half.h"

namespace blockscope {

/// A checkpoint's matrix of finite F16 or BF16 numbers, in panels. They become floats only as they are used.
struct HalfMatrix {
    HalfType type = HalfType::BF16;
    Index inputs = 0;
    /// An embedding is [outputs, inputs], as the head that is tied to it sees it. All else is [inputs, outputs].
    bool rows_are_outputs = false;
    std::shared_ptr<const Half> panels;

    Half bits(Index row, Index column) const {
        return panels
            .get()[rows_are_outputs ? place_in_panels(inputs, column, row) : place_in_panels(inputs, row, column)];
    }
    float at(Index row, Index column) const { return widen(type, bits(row, column)); }
};

}  // namespace blockscope
