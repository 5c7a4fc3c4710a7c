#include "engine/model/rotary_scaling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace blockscope {
namespace {

double original_turns(const RotaryScaling& scaling, double rate) {
    return static_cast<double>(scaling.original_positions) * rate / (2 * std::numbers::pi);
}

/// YaRN blends evenly over the pairs' numbers, where Llama 3 does so over their turns.
double yarn_share(double base, const RotaryScaling& scaling, double pair, double pairs) {
    const auto pair_with = [&](double turns) {
        return pairs * std::log(original_turns(scaling, 1) / turns) / std::log(base);
    };
    const double fast = pair_with(scaling.fast_turns);
    const double slow = pair_with(scaling.slow_turns);
    const double first = std::max(scaling.whole_pairs ? std::floor(fast) : fast, 0.0);
    const double last = std::min(scaling.whole_pairs ? std::ceil(slow) : slow, 2 * pairs - 1);
    return (pair - first) / (last == first ? 0.001 : last - first);
}

}  // namespace

double rotary_rate(double base, const RotaryScaling& scaling, Index pair, Index pairs) {
    using enum RotaryScaling::Kind;
    const double rate = std::pow(base, -static_cast<double>(pair) / static_cast<double>(pairs));
    if (scaling.kind == None) return rate;
    double slowed_share = 1;
    if (scaling.kind == Llama3)
        slowed_share = (scaling.fast_turns - original_turns(scaling, rate)) / (scaling.fast_turns - scaling.slow_turns);
    if (scaling.kind == Yarn)
        slowed_share = yarn_share(base, scaling, static_cast<double>(pair), static_cast<double>(pairs));
    return std::lerp(rate, rate / scaling.factor, std::clamp(slowed_share, 0.0, 1.0));
}

void validate(const RotaryScaling& scaling, double base) {
    const auto positive = [](std::string_view what, double value) {
        if (std::isfinite(value) && value > 0) return;
        throw InputError(fmt::format("{} is {}, but must be more than 0.", what, value));
    };
    positive("rotary_base", base);
    positive("The rotary scaling's factor", scaling.factor);
    positive("The rotary scaling's amplitude", scaling.amplitude);
    positive("The rotary scaling's original length", static_cast<double>(scaling.original_positions));
    positive("The rotary scaling's bound for slow pairs", scaling.slow_turns);
    positive("The rotary scaling's bound for fast pairs", scaling.fast_turns);
    if (scaling.kind == RotaryScaling::Kind::Llama3 && scaling.fast_turns <= scaling.slow_turns)
        throw InputError("The rotary scaling's bound for fast pairs must be above that for slow ones.");
    if (scaling.kind == RotaryScaling::Kind::Yarn && base == 1)
        throw InputError("YaRN cannot scale rotary positions whose base is 1.");
}

}  // namespace blockscope
