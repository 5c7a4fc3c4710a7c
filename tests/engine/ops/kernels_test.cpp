#include "engine/kernels/kernels.h"

#include <numbers>

#include "app/platform/thread_pool.h"
#include "engine/ops/ops.h"
#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

std::vector<float> random_floats(Index count, Random& random, double bound = 1) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(random.symmetric(bound));
    return values;
}

std::vector<float> product_by_definition(const kernels::Product& p, const float* a, const float* b,
                                         std::vector<float> out) {
    for (Index row = 0; row < p.rows; ++row) {
        for (Index column = 0; column < p.columns; ++column) {
            double sum = p.accumulate ? out[row * p.columns + column] : 0;
            for (Index k = 0; k < p.inner; ++k) {
                sum += static_cast<double>(a[p.a_transposed ? k * p.rows + row : row * p.inner + k]) *
                       b[p.b_transposed ? column * p.inner + k : k * p.columns + column];
            }
            out[row * p.columns + column] = static_cast<float>(sum);
        }
    }
    return out;
}

}  // namespace

TEST_CASE("Every build multiplies matrices of awkward sizes in every layout") {
    const Index rows = GENERATE(1, 5, 15);
    const Index inner = GENERATE(1, 8, 203);
    const Index columns = GENERATE(1, 6, 8, 63, 301);
    Random random(rows + inner + columns);
    const std::vector<float> a = random_floats(rows * inner, random);
    const std::vector<float> b = random_floats(inner * columns, random);
    const std::vector<float> before = random_floats(rows * columns, random);
    for (int layout = 0; layout < 8; ++layout) {
        const kernels::Product product{rows, inner, columns, layout % 2 == 1, layout / 2 % 2 == 1, layout / 4 == 1};
        const std::vector<float> expected = product_by_definition(product, a.data(), b.data(), before);
        for (const kernels::Build* build : kernels::usable_builds()) {
            std::vector<float> out = before;
            build->multiply(product, a.data(), b.data(), out.data());
            CAPTURE(build->name, rows, inner, columns, layout);
            CHECK(largest_gap(out, expected) < 3e-5);
        }
    }
}

TEST_CASE("Every build leaves the skipped columns of a large product alone") {
    const Index rows = GENERATE(1, 3, 19);
    const bool transposed = GENERATE(false, true);
    const kernels::Product product{rows, 405, 333, false, transposed, false, 45, 101};
    Random random(rows);
    const std::vector<float> a = random_floats(rows * product.inner, random);
    const std::vector<float> b = random_floats(product.inner * product.columns, random);
    const std::vector<float> before = random_floats(rows * product.columns, random);
    std::vector<float> expected = product_by_definition(product, a.data(), b.data(), before);
    for (Index i = 0; i < std::ssize(expected); ++i) {
        if (!Range{45, 333 - 45 - 101}.contains(i % product.columns)) expected[i] = before[i];
    }
    for (const kernels::Build* build : kernels::usable_builds()) {
        std::vector<float> out = before;
        build->multiply(product, a.data(), b.data(), out.data());
        CAPTURE(build->name, rows, transposed);
        CHECK(largest_gap(out, expected) < 5e-5);
    }
}

TEST_CASE("A large product has the right values, and the same ones with any number of threads") {
    const Index rows = GENERATE(1, 11);
    const bool transposed = GENERATE(false, true);
    const Index inner = GENERATE(5, 301);
    const Index columns = 270'000 / inner;
    Random random(rows);
    const std::vector<float> x = random_floats(rows * inner, random);
    const std::vector<float> weights = random_floats(inner * columns, random);
    const std::vector<float> bias = random_floats(columns, random);
    std::vector<float> biases;
    for (Index row = 0; row < rows; ++row) biases.insert(biases.end(), bias.begin(), bias.end());
    const auto shape = [](Index down, Index across) { return matrix_shape({Axis::None, down}, {Axis::None, across}); };
    const std::vector<TensorView> in{{shape(rows, inner), x.data()},
                                     {transposed ? shape(columns, inner) : shape(inner, columns), weights.data()},
                                     {shape(1, columns), bias.data()}};
    const auto computed_by = [&](Index threads) {
        ThreadPool pool(threads);
        Tensor out(shape(rows, columns));
        for (int again = 0; again < 3; ++again)
            ops::matmul(transposed)->forward_in_pieces(in, out.mutable_view()).finish(threads > 0 ? &pool : nullptr);
        return out.values;
    };
    const std::vector<float> alone = computed_by(1);
    CHECK(largest_gap(alone, product_by_definition({rows, inner, columns, false, transposed, true}, x.data(),
                                                   weights.data(), biases)) < 5e-5);
    for (const Index threads : {0, 2, 5}) CHECK(largest_gap(computed_by(threads), alone) == 0);
}

TEST_CASE("A thread pool does each piece once") {
    ThreadPool pool(4);
    std::vector<Index> done(40);
    for (Index round = 0; round < 400; ++round) pool.share(round % 40, [&](Index piece) { ++done[piece]; });
    for (Index piece = 0; piece < 40; ++piece) CHECK(done[piece] == 10 * (39 - piece));
}

TEST_CASE("Every build's self-gate matches SiLU and GELU as the C library computes them") {
    Random random(2);
    std::vector<float> x = random_floats(1001, random, 12);
    x.insert(x.end(), {0, 1e-30F, 200, -200, 1e20F, -1e20F});
    for (const kernels::Build* build : kernels::usable_builds()) {
        std::vector<float> silu(x.size());
        std::vector<float> gelu(x.size());
        build->self_gate(std::ssize(x), 1, 0, x.data(), silu.data());
        build->self_gate(std::ssize(x), 1.5957691F, 0.07135482F, x.data(), gelu.data());
        Index wrong = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double v = x[i];
            const double true_silu = v / (1 + std::exp(-v));
            const double true_gelu =
                v / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (v + 0.044715 * v * v * v)));
            wrong += std::abs(silu[i] - true_silu) <= 5e-7 * std::abs(true_silu) + 1e-30 ? 0 : 1;
            wrong += std::abs(gelu[i] - true_gelu) <= 5e-7 * std::abs(true_gelu) + 1e-7 ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("Every build's softmax matches the C library's exp, and masks exactly") {
    Random random(1);
    std::vector<float> row = random_floats(GENERATE(3, 8, 21, 50257), random, 20);
    row[1] = -INFINITY;
    double total = 0;
    for (const double x : row) total += std::exp(x);
    for (const kernels::Build* build : kernels::usable_builds()) {
        std::vector<float> shares(row.size());
        build->softmax(1, std::ssize(row), row.data(), shares.data());
        Index wrong = 0;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const double expected = std::exp(static_cast<double>(row[i])) / total;
            wrong += std::abs(shares[i] - expected) <= 3e-6 * expected ? 0 : 1;
        }
        CHECK(wrong == 0);

        std::vector<float> broken{1, NAN, 2};
        build->softmax(1, 3, broken.data(), broken.data());
        CHECK(std::isnan(broken[0]));
    }
}

TEST_CASE("The builds agree on the row loops, and those with FMA to the last bit") {
    const Index columns = GENERATE(5, 8, 32, 45);
    const bool variant = GENERATE(false, true);
    constexpr Index rows = 8;
    const Index count = rows * columns;
    Random random(columns);
    const std::vector<float> x = random_floats(count, random);
    const std::vector<float> dy = random_floats(count, random);
    const kernels::NormRows norm{rows, columns, variant, 1e-5F, x.data(), dy.data()};

    std::vector<std::vector<float>> results;
    for (const kernels::Build* build : kernels::usable_builds()) {
        float* out = results.emplace_back(8 * count).data();
        build->rectify(count, variant, x.data(), out);
        build->rectify_backward(count, variant, x.data(), dy.data(), out + count);
        build->norm(norm, out + 2 * count);
        build->norm_backward(norm, dy.data(), out + 3 * count, out + 4 * count);
        build->softmax(rows, columns, x.data(), out + 5 * count);
        build->softmax_backward(rows, columns, out + 5 * count, dy.data(), out + 6 * count);
        build->multiply({rows, 5, columns}, x.data(), dy.data(), out + 7 * count);
        build->add(count, 0.3F, x.data(), out + 7 * count);
    }
    for (std::size_t i = 0; i < results.size(); ++i)
        CHECK(largest_gap(results[i], results.back()) <= (i == 0 ? 1e-5 : 0));
}
