#pragma once

#include "engine/ops/op.h"

namespace blockscope::ops {

/// Whether an op that does little with each of these numbers is worth cutting into pieces. Training's batches are
/// left whole.
inline bool is_worth_sharing(const Shape& shape) {
    return shape.batch == 1 && shape.all_rows() > 1 && shape.size() >= Index{1} << 16;
}

/// An op whose result has its first input's shape, and whose every row needs only the same row of each input, or an
/// input's only row. Its pieces are bands of rows.
class RowWise : public Op {
public:
    Shape shape(Shapes in) const final { return in[0]; }
    bool is_large(Inputs in) const override;
    Steps<> forward_in_pieces(Inputs in, MutableView out) const final;
};

}  // namespace blockscope::ops
