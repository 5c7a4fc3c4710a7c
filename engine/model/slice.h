#pragma once

#include <algorithm>
#include <limits>

#include "engine/model/tensor.h"

namespace blockscope {

/// A box of a tensor's cells, the same in every example of a batch. An axis that is left out is taken whole.
struct Slice {
    static constexpr Range all{0, std::numeric_limits<Index>::max()};

    Range planes = all;
    Range rows = all;
    Range columns = all;

    static Slice of(const Cell& cell) { return {{cell.plane, 1}, {cell.row, 1}, {cell.column, 1}}; }

    bool empty() const { return planes.size <= 0 || rows.size <= 0 || columns.size <= 0; }
    bool contains(const Cell& cell) const {
        return planes.contains(cell.plane) && rows.contains(cell.row) && columns.contains(cell.column);
    }
    /// A cell of the tensor, counted from the slice's corner.
    Cell from_corner(const Cell& cell) const {
        return {cell.plane - planes.first, cell.row - rows.first, cell.column - columns.first};
    }

    /// The part that a tensor of this shape holds, counted from its corner, if its first row is number `first_row`.
    Slice within(const Shape& shape, Index first_row = 0) const {
        const auto clip = [](Range range, Index first, Index size) {
            if (range.first >= first + size) return Range{};
            const Index from = std::max(range.first, first);
            const Index end = range.first + std::min(range.size, first + size - range.first);
            return Range{from - first, std::max<Index>(0, end - from)};
        };
        return {clip(planes, 0, shape.planes.size), clip(rows, first_row, shape.rows.size),
                clip(columns, 0, shape.columns.size)};
    }

    bool operator==(const Slice&) const = default;
};

/// A copy of the first example's numbers in a slice that lies within the tensor.
inline Tensor copy_of(const TensorView& tensor, const Slice& cells) {
    Tensor copy(
        Shape{1, {Axis::None, cells.planes.size}, {Axis::None, cells.rows.size}, {Axis::None, cells.columns.size}});
    float* to = copy.values.data();
    for (Index plane = cells.planes.first; plane < cells.planes.end(); ++plane) {
        for (Index row = cells.rows.first; row < cells.rows.end(); ++row)
            to = tensor.copy_row(plane * tensor.shape.rows.size + row, cells.columns, to);
    }
    return copy;
}

}  // namespace blockscope
