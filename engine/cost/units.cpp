#include "engine/cost/units.h"

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>
#include <string_view>

namespace blockscope {
namespace {

double to_three_figures(double amount) {
    const double scale = std::abs(amount) >= 100 ? 1 : std::abs(amount) >= 10 ? 10 : 100;
    return std::round(amount * scale) / scale;
}

std::string in_largest_unit(double amount, double step, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; unit + 1 != units.end() && std::abs(to_three_figures(amount)) >= step; ++unit) amount /= step;
    return fmt::format("{:.10g}{}", to_three_figures(amount), *unit);
}

}  // namespace

std::string format_bytes(double bytes) {
    return in_largest_unit(bytes, 1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string format_decimal_bytes(double bytes) {
    return in_largest_unit(bytes, 1000, {" B", " kB", " MB", " GB", " TB", " PB", " EB"});
}

std::string format_flops(double flops) {
    return in_largest_unit(flops, 1000, {" FLOP", " kFLOP", " MFLOP", " GFLOP", " TFLOP", " PFLOP", " EFLOP"});
}

std::string format_count(double count) {
    return in_largest_unit(count, 1000, {"", "K", "M", "B", "T"});
}

std::string format_seconds(double seconds) {
    if (seconds == 0) return "0 s";
    return in_largest_unit(seconds * 1e9, 1000, {" ns", " µs", " ms", " s"});
}

}  // namespace blockscope
