#pragma once

#include <compare>
#include <memory>
#include <span>
#include <vector>

#include "engine/base/index.h"
#include "engine/model/half_matrix.h"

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

/// Floats that live elsewhere, with their shape.
struct MutableView {
    Shape shape;
    float* data = nullptr;

    std::span<float> values() const { return {data, static_cast<std::size_t>(shape.size())}; }
    /// `index` runs over all_rows().
    std::span<float> row(Index index) const {
        return {data + index * shape.columns.size, static_cast<std::size_t>(shape.columns.size)};
    }
    float* plane(Index example, Index index) const {
        return data + (example * shape.planes.size + index) * shape.rows.size * shape.columns.size;
    }
    float& at(const Cell& cell) const { return plane(0, cell.plane)[cell.row * shape.columns.size + cell.column]; }
};

/// The same for reading. A checkpoint's matrix or embedding may have `half` in place of `data`.
struct TensorView {
    Shape shape;
    const float* data = nullptr;
    const HalfMatrix* half = nullptr;

    // For any tensor.
    float at(const Cell& cell) const {
        if (half != nullptr) return half->at(cell.row, cell.column);
        return data[(cell.plane * shape.rows.size + cell.row) * shape.columns.size + cell.column];
    }
    /// `index` runs over all_rows(). Gives the end of what it wrote.
    float* copy_row(Index index, Range columns, float* to) const;
    std::vector<float> copy_row(Index index) const;
    void copy_to(float* to) const;

    // For any but one in half precision.
    std::span<const float> values() const { return {floats(), static_cast<std::size_t>(shape.size())}; }
    std::span<const float> row(Index index) const {
        return {floats() + index * shape.columns.size, static_cast<std::size_t>(shape.columns.size)};
    }
    const float* plane(Index example, Index index) const {
        return floats() + (example * shape.planes.size + index) * shape.rows.size * shape.columns.size;
    }
    const float* address(const Cell& cell) const {
        return plane(0, cell.plane) + cell.row * shape.columns.size + cell.column;
    }

private:
    [[noreturn]] static void refuse_half();
    const float* floats() const {
        if (half != nullptr) refuse_half();
        return data;
    }
};

struct Tensor {
    Shape shape;
    /// Empty if the numbers are in `half`, which cannot be changed.
    std::vector<float> values;
    std::shared_ptr<const HalfMatrix> half;

    explicit Tensor(const Shape& of = {}) : shape(of), values(static_cast<std::size_t>(of.size())) {}
    Tensor(const Shape& of, std::vector<float> floats) : shape(of), values(std::move(floats)) {}
    Tensor(const Shape& of, HalfMatrix matrix) : shape(of), half(std::make_shared<HalfMatrix>(std::move(matrix))) {}

    TensorView view() const { return {shape, half ? nullptr : values.data(), half.get()}; }
    MutableView mutable_view() { return {shape, values.data()}; }
};

/// A copy in float32.
Tensor in_floats(const TensorView& tensor);

/// Points those of `views` that are in half precision at copies in float32, which replace what `copies` held.
void widen_halves(std::span<TensorView> views, std::vector<Tensor>& copies);

}  // namespace blockscope
