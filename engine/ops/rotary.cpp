#include <algorithm>
#include <cmath>

#include "engine/ops/ops.h"
#include "engine/ops/row_wise.h"

namespace blockscope::ops {
namespace {

class Rotary final : public Op {
public:
    Rotary(Positions pairing, Index width, double base, const RotaryScaling& scaling)
        : neighbours_(pairing == Positions::RotaryPairs), pairs_(width / 2), base_(base), scaling_(scaling) {}

    std::string_view kind() const override { return "rotary"; }
    Shape shape(Shapes in) const override { return in[0]; }

    void forward(Inputs in, const MutableView& out) const override {
        forward_tokens(in[0], out, {0, out.shape.rows.size});
    }

    bool is_large(Inputs in) const override { return is_worth_sharing(in[0].shape); }

    Steps<> forward_in_pieces(Inputs in, MutableView out) const override {
        static constexpr Index band = 32;
        const Index tokens = out.shape.rows.size;
        return each_piece((tokens + band - 1) / band, [=, this](Index piece) {
            forward_tokens(in[0], out, {piece * band, std::min(band, tokens - piece * band)});
        });
    }

    void backward(const Backward& pass) const override {
        const Shape& shape = pass.out.shape;
        const float* dy = pass.d_out.data;
        float* dx = pass.d_in[0].data;
        for_each_turn(shape, {0, shape.rows.size}, [&](Index a, Index b, float cos, float sin) {
            dx[a] += dy[a] * cos + dy[b] * sin;
            dx[b] += dy[b] * cos - dy[a] * sin;
        });
        for (Index row = 0; row < shape.all_rows(); ++row) {
            for (Index i = 2 * pairs_; i < shape.columns.size; ++i) pass.d_in[0].row(row)[i] += pass.d_out.row(row)[i];
        }
    }

    Explanation explain(Inputs in, const Cell& cell) const override {
        const Expr own = expr::operand(in, 0, cell);
        if (cell.column >= 2 * pairs_)
            return explanation(own, "This column is outside the rotated part and stays as it is.");

        const Index pair = pair_of(cell.column);
        Explanation working;
        const Expr result = turned(
            own, [&](const Cell& other) { return expr::operand(in, 0, other); }, in[0].shape, false, working);
        std::string note =
            "Two columns turn together. The angle, in radians, is the number of earlier tokens times this pair's rate.";
        if (frequency(pair) != rotary_rate(base_, {}, pair, pairs_)) note += " Rotary scaling has changed that rate.";
        if (scaling_.amplitude != 1) note += " The scaling also multiplies the result by a fixed number.";
        return working.conclude(result, note);
    }

    Explanation explain_gradient(const GradientOperands& at, Index /*input*/, const Cell& cell) const override {
        if (cell.column >= 2 * pairs_) return at.moved_to(cell);
        Explanation working;
        const Expr result = turned(
            at.d_out(cell), [&](const Cell& other) { return at.d_out(other); }, at.out_shape(), true, working);
        return working.conclude(result, "The pair's two gradients are turned back, by the angle that turned the pair.");
    }

private:
    void forward_tokens(const TensorView& in, const MutableView& out, Range tokens) const {
        const Index width = out.shape.columns.size;
        for (Index plane = 0; 2 * pairs_ < width && plane < out.shape.batch * out.shape.planes.size; ++plane)
            std::copy_n(in.plane(0, plane) + tokens.first * width, tokens.size * width,
                        out.plane(0, plane) + tokens.first * width);
        for_each_turn(out.shape, tokens, [x = in.data, y = out.data](Index a, Index b, float cos, float sin) {
            const float first = x[a];
            const float second = x[b];
            y[a] = first * cos - second * sin;
            y[b] = second * cos + first * sin;
        });
    }

    /// Calls visit(a, b, cos, sin) with the offsets of each two numbers that turn together, a row at a time.
    template <class Visit>
    void for_each_turn(const Shape& shape, Range tokens, const Visit& visit) const {
        struct PairTurn {
            std::pair<Index, Index> columns;
            double rate;
            float cos;
            float sin;
        };
        std::vector<PairTurn> turns(pairs_);
        for (Index pair = 0; pair < pairs_; ++pair) turns[pair] = {columns(pair), frequency(pair), 1, 0};
        for (Index token = tokens.first; token < tokens.end(); ++token) {
            for (PairTurn& turn : turns) {
                const double angle = static_cast<double>(shape.rows.first + token) * turn.rate;
                turn.cos = static_cast<float>(scaling_.amplitude * std::cos(angle));
                turn.sin = static_cast<float>(scaling_.amplitude * std::sin(angle));
            }
            for (Index row = token; row < shape.all_rows(); row += shape.rows.size) {
                const Index start = row * shape.columns.size;
                for (const PairTurn& turn : turns)
                    visit(start + turn.columns.first, start + turn.columns.second, turn.cos, turn.sin);
            }
        }
    }

    /// An operand and its partner, turned forward or `back`.
    template <class OperandAt>
    Expr turned(const Expr& own, const OperandAt& operand_at, const Shape& shape, bool back,
                Explanation& working) const {
        const Cell& cell = own.cell;
        const Index pair = pair_of(cell.column);
        const auto [a, b] = columns(pair);
        const auto position = static_cast<double>(shape.rows.first + cell.row);
        const Expr angle = working.define("angle", expr::constant(position) * expr::constant(frequency(pair)));
        const Expr kept = own * expr::apply(Expr::Function::Cos, angle);
        const Expr crossed =
            operand_at({cell.plane, cell.row, a + b - cell.column}) * expr::apply(Expr::Function::Sin, angle);
        const Expr result = (cell.column == a) != back ? kept - crossed : kept + crossed;
        return scaling_.amplitude == 1 ? result : result * expr::constant(scaling_.amplitude);
    }

    Index pair_of(Index column) const { return neighbours_ ? column / 2 : column % pairs_; }
    double frequency(Index pair) const { return rotary_rate(base_, scaling_, pair, pairs_); }

    std::pair<Index, Index> columns(Index pair) const {
        return neighbours_ ? std::pair{2 * pair, 2 * pair + 1} : std::pair{pair, pair + pairs_};
    }

    bool neighbours_;
    Index pairs_;
    double base_;
    RotaryScaling scaling_;
};

}  // namespace

OpPtr rotary(Positions pairing, Index width, double base, const RotaryScaling& scaling) {
    return std::make_shared<Rotary>(pairing, width, base, scaling);
}

}  // namespace blockscope::ops
