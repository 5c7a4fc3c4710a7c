#include <utility>

#include "engine/ops/mistaken_ops.h"

namespace blockscope::ops {
namespace {

/// An op that puts each number of its one input in some cell of its result.
class CellMove : public Op {
public:
    CellMove(std::string_view kind, std::string_view note) : kind_(kind), note_(note) {}

    std::string_view kind() const override { return kind_; }
    Shape shape(Shapes in) const override { return in[0]; }
    bool regroups() const override { return true; }

    void forward(Inputs in, const MutableView& out) const override {
        for_each_move(in[0].shape, out.shape, [&](Index from, Index to) { out.data[to] = in[0].data[from]; });
    }

    void backward(const Backward& pass) const override {
        for_each_move(pass.in[0].shape, pass.out.shape,
                      [&](Index from, Index to) { pass.d_in[0].data[from] += pass.d_out.data[to]; });
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Shape& from = in[0].shape;
        const Index at = source(from, offset_of(shape(std::span(&from, 1)), cell));
        return explanation(expr::operand(in, 0, cell_at(from, at)), std::string(note_));
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        Index offset = 0;
        while (source(at.in[0].shape, offset) != offset_of(at.in[0].shape, cell)) ++offset;
        return at.moved_to(cell_at(at.out_shape(), offset));
    }

protected:
    /// Where the number at an offset of the result comes from. Both offsets count within one example.
    virtual Index source(const Shape& /*in*/, Index offset) const { return offset; }

    /// [H, T, w] → [T, H·w]
    static Shape side_by_side(const Shape& heads) {
        return {heads.batch, {}, heads.rows, {Axis::Column, heads.planes.size * heads.columns.size}};
    }

private:
    static Index offset_of(const Shape& shape, const Cell& cell) {
        return (cell.plane * shape.rows.size + cell.row) * shape.columns.size + cell.column;
    }

    static Cell cell_at(const Shape& shape, Index offset) {
        const Index row = offset / shape.columns.size;
        return {row / shape.rows.size, row % shape.rows.size, offset % shape.columns.size};
    }

    template <class Visit>
    void for_each_move(const Shape& in, const Shape& out, const Visit& visit) const {
        const Index size = out.size() / out.batch;
        for (Index first = 0; first < out.batch * size; first += size) {
            for (Index offset = 0; offset < size; ++offset) visit(first + source(in, offset), first + offset);
        }
    }

    std::string_view kind_;
    std::string_view note_;
};

class ViewAsHeads final : public CellMove {
public:
    explicit ViewAsHeads(Index head_width)
        : CellMove("view-as-heads", "The wide matrix is read row after row, and fills one head after another."),
          width_(head_width) {}

    Shape shape(Shapes in) const override {
        return {in[0].batch, {Axis::Head, in[0].columns.size / width_}, in[0].rows, {Axis::Column, width_}};
    }

private:
    Index width_;
};

class ViewAsColumns final : public CellMove {
public:
    ViewAsColumns() : CellMove("view-as-columns", "The heads are read one after another, and fill row after row.") {}

    Shape shape(Shapes in) const override { return side_by_side(in[0]); }
};

class MergeHeadsInOrder final : public CellMove {
public:
    explicit MergeHeadsInOrder(std::vector<Index> order)
        : CellMove("merge-heads-in-order", "The heads' outputs are laid side by side, but not in head order."),
          order_(std::move(order)) {}

    Shape shape(Shapes in) const override { return side_by_side(in[0]); }

private:
    Index source(const Shape& in, Index offset) const override {
        const Index width = in.columns.size;
        const Index run = offset / width;
        return (order_[run % in.planes.size] * in.rows.size + run / in.planes.size) * width + offset % width;
    }

    std::vector<Index> order_;
};

class TransposeSquare final : public CellMove {
public:
    TransposeSquare() : CellMove("transpose", "The stored weight with its row and column swapped.") {}

private:
    Index source(const Shape& in, Index offset) const override {
        return offset % in.columns.size * in.columns.size + offset / in.columns.size;
    }
};

class ReplaceStream final : public CellMove {
public:
    ReplaceStream() : CellMove("replace-stream", "The branch's output alone; the stream before it is not added.") {}

    bool regroups() const override { return false; }
    bool adds(Index /*input*/) const override { return true; }
};

}  // namespace

OpPtr view_as_heads(Index head_width) {
    return std::make_shared<ViewAsHeads>(head_width);
}

OpPtr view_as_columns() {
    return std::make_shared<ViewAsColumns>();
}

OpPtr merge_heads_in_order(std::vector<Index> order) {
    return std::make_shared<MergeHeadsInOrder>(std::move(order));
}

OpPtr transpose() {
    return std::make_shared<TransposeSquare>();
}

OpPtr replace_stream() {
    return std::make_shared<ReplaceStream>();
}

}  // namespace blockscope::ops
