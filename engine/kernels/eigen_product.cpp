#include <Eigen/Core>

#include "engine/kernels/loops/loops.h"

namespace blockscope::kernels {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ColumnMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

template <class A, class B>
void multiply_as(const Product& p, const float* a, const float* b, float* out) {
    const Index width = p.columns - p.skipped_before - p.skipped_after;
    Eigen::Map<RowMajor> whole(out, p.rows, p.columns);
    auto result = whole.middleCols(p.skipped_before, width);
    if (!p.accumulate) result.setZero();
    result.noalias() += Eigen::Map<const A>(a, p.rows, p.inner) *
                        Eigen::Map<const B>(b, p.inner, p.columns).middleCols(p.skipped_before, width);
}

}  // namespace

void multiply_with_eigen(const Product& product, const float* a, const float* b, float* out) {
    if (product.a_transposed && product.b_transposed) return multiply_as<ColumnMajor, ColumnMajor>(product, a, b, out);
    if (product.a_transposed) return multiply_as<ColumnMajor, RowMajor>(product, a, b, out);
    if (product.b_transposed) return multiply_as<RowMajor, ColumnMajor>(product, a, b, out);
    multiply_as<RowMajor, RowMajor>(product, a, b, out);
}

}  // namespace blockscope::kernels
