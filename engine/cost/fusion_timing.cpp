#include "engine/cost/fusion_timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "engine/base/random.h"
#include "engine/cost/units.h"
#include "engine/kernels/kernels.h"

namespace blockscope {
namespace {

constexpr Index trial_byte_limit = Index{512} << 20;
constexpr Index trial_flop_limit = 4'000'000'000;
/// Long enough that reading the clock does not show.
constexpr double shortest_timing_seconds = 0.002;

Index trial_flops(const FusionTrial& trial) {
    return checked_product(2, trial.tokens, trial.matrix.rows, trial.matrix.columns());
}

Tensor random_matrix(Index rows, Index columns, double bound) {
    Tensor matrix(matrix_shape({Axis::Input, rows}, {Axis::Column, columns}));
    Random random(rows, "fusion");
    for (float& value : matrix.values) value = static_cast<float>(random.symmetric(bound));
    return matrix;
}

/// One way to do the work. Each piece has its own weights and its own result, as in a model.
class TimedProducts {
public:
    TimedProducts(const Tensor& input, const Tensor& whole, const std::vector<FusedPiece>& pieces) : input_(input) {
        for (const FusedPiece& piece : pieces) {
            const Dim columns{Axis::Column, piece.columns.size, piece.columns.first};
            const MutableView weight = weights_.emplace_back(matrix_shape(whole.shape.rows, columns)).mutable_view();
            for (Index row = 0; row < whole.shape.rows.size; ++row) {
                std::copy_n(whole.view().address({0, row, columns.first}), columns.size, weight.row(row).begin());
            }
            results_.emplace_back(matrix_shape(input.shape.rows, columns));
        }
    }

    double seconds_each(Index repeats) {
        const auto start = std::chrono::steady_clock::now();
        for (Index repeat = 0; repeat < repeats; ++repeat) {
            for (std::size_t i = 0; i < weights_.size(); ++i) {
                kernels::multiply({input_.shape.rows.size, input_.shape.columns.size, weights_[i].shape.columns.size},
                                  input_.values.data(), weights_[i].values.data(), results_[i].values.data());
            }
        }
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        return taken.count() / static_cast<double>(repeats);
    }

    double largest_difference(const TimedProducts& fused) const {
        double largest = 0;
        for (const Tensor& result : results_) {
            for (Index row = 0; row < result.shape.rows.size; ++row) {
                const float* other = fused.results_[0].view().address({0, row, result.shape.columns.first});
                for (const float value : result.view().row(row)) {
                    largest = std::max<double>(largest, std::abs(value - *other++));
                }
            }
        }
        return largest;
    }

private:
    const Tensor& input_;
    std::vector<Tensor> weights_;
    std::vector<Tensor> results_;
};

/// A browser's clock moves in steps of up to a millisecond or more.
double clock_step_seconds() {
    const auto start = std::chrono::steady_clock::now();
    auto now = start;
    while (now == start) now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - start).count();
}

}  // namespace

Quartiles quartiles(std::vector<double> samples) {
    if (samples.empty()) return {};
    std::ranges::sort(samples);
    const auto at = [&](double fraction) {
        const double place = fraction * static_cast<double>(samples.size() - 1);
        return std::lerp(samples[static_cast<std::size_t>(place)], samples[static_cast<std::size_t>(std::ceil(place))],
                         place - std::floor(place));
    };
    return {at(0.25), at(0.5), at(0.75)};
}

void validate(const FusionTrial& trial) {
    if (trial.tokens < 1 || trial.rounds < 1 || trial.matrix.rows < 1 || trial.matrix.pieces.empty()) {
        throw InputError("A timing needs at least one token, one round and one matrix.");
    }
    // The weights are held three times: as drawn, fused and in pieces.
    const Index values = checked_sum(checked_product(3, trial.matrix.rows, trial.matrix.columns()),
                                     checked_product(2, trial.tokens, trial.matrix.columns()),
                                     checked_product(trial.tokens, trial.matrix.rows));
    if (const Index bytes = checked_product(values, Index{sizeof(float)}); bytes > trial_byte_limit) {
        throw InputError(fmt::format("This timing would take {}, over the limit of {}. Use a smaller width.",
                                     format_bytes(static_cast<double>(bytes)), format_bytes(trial_byte_limit)));
    }
    if (trial_flops(trial) > trial_flop_limit) {
        throw InputError(fmt::format("One product would take {}, over the limit of {} for a timing. Use fewer tokens.",
                                     format_flops(static_cast<double>(trial_flops(trial))),
                                     format_flops(trial_flop_limit)));
    }
}

Steps<FusionTiming> time_fusion(FusionTrial trial) {
    validate(trial);
    const Index rows = trial.matrix.rows;
    const Tensor input = random_matrix(trial.tokens, rows, 1);
    const Tensor whole = random_matrix(rows, trial.matrix.columns(), 1 / std::sqrt(static_cast<double>(rows)));
    TimedProducts separate(input, whole, trial.matrix.pieces);
    TimedProducts fused(input, whole, std::vector(1, FusedPiece{Part::Fused, {0, trial.matrix.columns()}}));

    // Finding the number of repeats also warms both ways up.
    const double enough_seconds =
        std::max(shortest_timing_seconds, 10 * std::min(clock_step_seconds(), clock_step_seconds()));
    Index repeats = 1;
    for (;; repeats *= 2) {
        co_await Pause();
        const double each = std::min(separate.seconds_each(repeats), fused.seconds_each(repeats));
        if (each * static_cast<double>(repeats) >= enough_seconds) break;
    }

    std::vector<double> separate_times;
    std::vector<double> fused_times;
    std::vector<double> ratios;
    for (Index round = 0; round < trial.rounds; ++round) {
        co_await Pause(round, trial.rounds);
        // The two take turns to go first, so neither always finds the processor's caches as the other left them.
        if (round % 2 == 0) separate_times.push_back(separate.seconds_each(repeats));
        fused_times.push_back(fused.seconds_each(repeats));
        if (round % 2 == 1) separate_times.push_back(separate.seconds_each(repeats));
        ratios.push_back(separate_times.back() / fused_times.back());
    }
    co_return FusionTiming{quartiles(separate_times), quartiles(fused_times), quartiles(ratios), trial_flops(trial),
                           separate.largest_difference(fused)};
}

}  // namespace blockscope
