#include "app/session/runs/number_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace blockscope {
namespace {

std::string with_true_minus(std::string text) {
    for (std::size_t at = text.find('-'); at != std::string::npos; at = text.find('-', at)) text.replace(at, 1, "−");
    return text;
}

}  // namespace

std::string number_text(double value, int digits) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "−∞" : "∞";
    if (value == 0) return "0";
    const double size = std::abs(value);
    if (size < 1e-5 * 0.999 || size >= 1e7) return with_true_minus(fmt::format("{:.{}g}", value, digits));
    std::string text =
        fmt::format("{:.{}f}", value, std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size)))));
    if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return with_true_minus(text);
}

std::string percent_text(double share) {
    if (share > 0 && share < 0.005) return "<1%";
    return share >= 0.995 && share < 1 ? ">99%" : fixed_text(100 * share, 0) + "%";
}

std::string fixed_text(double value, int decimals, bool with_sign) {
    if (!std::isfinite(value) || std::abs(value) >= 1e7) return number_text(value, 2);
    std::string size = fmt::format("{:.{}f}", std::abs(value), decimals);
    if (size.find_first_not_of("0.") == std::string::npos) return size;
    return (value < 0 ? "−" : with_sign ? "+" : "") + size;
}

std::string range_text(Range range) {
    return range.size == 1 ? std::to_string(range.first) : fmt::format("{}–{}", range.first, range.last());
}

}  // namespace blockscope
