#include "engine/model/tensor.h"

#include <algorithm>
#include <stdexcept>

namespace blockscope {

void TensorView::refuse_half() {
    throw std::logic_error("A weight in half precision has no floats to point at.");
}

float* TensorView::copy_row(Index index, Range columns, float* to) const {
    if (half == nullptr) return std::copy_n(data + index * shape.columns.size + columns.first, columns.size, to);
    for (Index column = columns.first; column < columns.end(); ++column) *to++ = half->at(index, column);
    return to;
}

std::vector<float> TensorView::copy_row(Index index) const {
    std::vector<float> copy(shape.columns.size);
    copy_row(index, {0, shape.columns.size}, copy.data());
    return copy;
}

void TensorView::copy_to(float* to) const {
    for (Index index = 0; index < shape.all_rows(); ++index) to = copy_row(index, {0, shape.columns.size}, to);
}

Tensor in_floats(const TensorView& tensor) {
    Tensor copy(tensor.shape);
    tensor.copy_to(copy.values.data());
    return copy;
}

void widen_halves(std::span<TensorView> views, std::vector<Tensor>& copies) {
    copies.clear();
    for (TensorView& view : views) {
        if (view.half != nullptr) view = copies.emplace_back(in_floats(view)).view();
    }
}

}  // namespace blockscope
