#pragma once

#include <compare>
#include <span>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// What an axis counts. `Key` is a token that is looked at; `Input` is the column of the vector that a weight's row
/// meets.
enum class Axis : std::uint8_t { None, Head, Token, Key, Column, Input, Vocabulary, Position, Expert, Choice };

struct Dim {
    Axis axis = Axis::None;
    Index size = 1;
    /// The number of element 0 in the whole that this is a part of: a token's position, a slice's first column.
    Index first = 0;

    Range range() const { return {first, size}; }
    bool operator==(const Dim&) const = default;
};

/// Every tensor is [batch, planes, rows, columns], row-major. Planes are heads; weights are [inputs, outputs].
struct Shape {
    Index batch = 1;
    Dim planes;
    Dim rows;
    Dim columns;

    Index size() const { return checked_product(batch, planes.size, rows.size, columns.size); }
    /// The rows of all planes of the whole batch.
    Index all_rows() const { return batch * planes.size * rows.size; }
    bool operator==(const Shape&) const = default;
};

inline Shape matrix_shape(Dim rows, Dim columns) {
    return {1, {}, rows, columns};
}

/// One number of the batch's first example, counted from the tensor's own corner.
struct Cell {
    Index plane = 0;
    Index row = 0;
    Index column = 0;

    auto operator<=>(const Cell&) const = default;
};

inline bool holds(const Shape& shape, const Cell& cell) {
    return Range{0, shape.planes.size}.contains(cell.plane) && Range{0, shape.rows.size}.contains(cell.row) &&
           Range{0, shape.columns.size}.contains(cell.column);
}

/// Numbers that live elsewhere, with their shape.
template <class Number>
struct BasicView {
    Shape shape;
    Number* data = nullptr;

    std::span<Number> values() const { return {data, static_cast<std::size_t>(shape.size())}; }
    /// `index` runs over all_rows().
    std::span<Number> row(Index index) const {
        return {data + index * shape.columns.size, static_cast<std::size_t>(shape.columns.size)};
    }
    Number* plane(Index example, Index index) const {
        return data + (example * shape.planes.size + index) * shape.rows.size * shape.columns.size;
    }
    Number& at(const Cell& cell) const { return plane(0, cell.plane)[cell.row * shape.columns.size + cell.column]; }
};
using TensorView = BasicView<const float>;
using MutableView = BasicView<float>;

struct Tensor {
    Shape shape;
    std::vector<float> values;

    explicit Tensor(const Shape& of = {}) : shape(of), values(static_cast<std::size_t>(of.size())) {}
    TensorView view() const { return {shape, values.data()}; }
    MutableView mutable_view() { return {shape, values.data()}; }
};

}  // namespace blockscope
