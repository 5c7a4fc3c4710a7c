#include "engine/interpret/embedding_map.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace blockscope {
namespace {

Eigen::VectorXf direction_of(const TensorView& table, Index token) {
    const std::vector<float> row = table.copy_row(token);
    return Eigen::Map<const Eigen::VectorXf>(row.data(), std::ssize(row)).normalized();
}

}  // namespace

Steps<std::vector<Neighbour>> nearest_embeddings(TensorView table, Index token, Index count) {
    const Eigen::VectorXf own = direction_of(table, token);
    std::vector<Neighbour> others;
    for (Index other = 0; other < table.shape.rows.size; ++other) {
        const float cosine = own.dot(direction_of(table, other));
        if (other != token && std::isfinite(cosine)) others.push_back({other, cosine});
        if (other % 1024 == 0) co_await Pause(other, table.shape.rows.size);
    }
    const auto end = others.begin() + std::min<Index>(count, std::ssize(others));
    std::partial_sort(others.begin(), end, others.end(), [](const Neighbour& a, const Neighbour& b) {
        return std::pair(-a.cosine, a.token) < std::pair(-b.cosine, b.token);
    });
    co_return std::vector(others.begin(), end);
}

EmbeddingMap map_embeddings(const TensorView& table, std::span<const Index> tokens) {
    const Eigen::Index count = std::ssize(tokens);
    Eigen::MatrixXf points(table.shape.columns.size, count);
    for (Eigen::Index i = 0; i < count; ++i) points.col(i) = direction_of(table, tokens[i]);
    points.colwise() -= Eigen::VectorXf(points.rowwise().mean());

    // The products between the points have the components' scores as their eigenvectors, smallest first.
    const Eigen::MatrixXf products = points.transpose().lazyProduct(points);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solved(products);
    EmbeddingMap map{std::vector<std::array<float, 2>>(tokens.size())};
    if (solved.info() != Eigen::Success || !(products.trace() > 0)) return map;
    for (Eigen::Index axis = 0; axis < std::min<Eigen::Index>(2, count); ++axis) {
        const float variance = std::max(0.0F, solved.eigenvalues()[count - 1 - axis]);
        const auto scores = solved.eigenvectors().col(count - 1 - axis);
        for (Eigen::Index i = 0; i < count; ++i)
            map.points[i][axis] = scores[i] * std::copysign(std::sqrt(variance), scores[0]);
        map.share_shown += variance / products.trace();
    }
    return map;
}

}  // namespace blockscope
