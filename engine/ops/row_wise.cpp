#include "engine/ops/row_wise.h"

#include <algorithm>

namespace blockscope::ops {

bool RowWise::is_large(Inputs in) const {
    return is_worth_sharing(in[0].shape) && std::ranges::all_of(in, [&](const TensorView& input) {
               return input.shape.all_rows() == 1 || input.shape.all_rows() == in[0].shape.all_rows();
           });
}

Steps<> RowWise::forward_in_pieces(Inputs in, MutableView out) const {
    constexpr Index numbers_at_once = 1 << 14;
    const Index rows = out.shape.all_rows();
    const Index step = std::max<Index>(1, numbers_at_once / out.shape.columns.size);
    return each_piece((rows + step - 1) / step, [=, this](Index piece) {
        const Index first = piece * step;
        const Dim band{Axis::None, std::min(step, rows - first)};
        std::vector<TensorView> bands(in.begin(), in.end());
        for (TensorView& input : bands) {
            if (input.shape.all_rows() > 1) input = {matrix_shape(band, input.shape.columns), input.row(first).data()};
        }
        forward(bands, {matrix_shape(band, out.shape.columns), out.row(first).data()});
    });
}

}  // namespace blockscope::ops
