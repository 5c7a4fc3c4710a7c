#include "app/session/compare/gains.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr std::string_view gain_suffix = ".gain";

}  // namespace

std::vector<GainScale> parse_gains(std::string_view text) {
    std::vector<GainScale> gains;
    for (const std::string_view piece : split(text, ";")) {
        const std::size_t equals = piece.find('=');
        const std::optional<double> factor =
            equals == std::string_view::npos ? std::nullopt : parse_real(piece.substr(equals + 1));
        if (!factor || std::abs(*factor) > 1e6) {
            throw InputError(fmt::format(
                "The gain \"{}\" cannot be read: write layer1.attn.norm=2, with a factor within ±1,000,000.",
                excerpt(piece, 120)));
        }
        std::string norm = lower_case(trimmed(piece.substr(0, equals)));
        if (norm.ends_with(gain_suffix)) norm.resize(norm.size() - gain_suffix.size());
        std::erase_if(gains, [&](const GainScale& gain) { return gain.norm == norm; });
        gains.push_back({std::move(norm), *factor});
    }
    return gains;
}

std::string gains_text(const std::vector<GainScale>& gains) {
    std::vector<std::string> pieces;
    for (const GainScale& gain : gains) pieces.push_back(fmt::format("{}={}", gain.norm, gain.factor));
    return joined(pieces, "; ");
}

void validate_gains(const Spec& spec, const std::vector<GainScale>& gains) {
    if (gains.empty()) return;
    std::vector<std::string> norms;
    for (const WeightSlot& slot : weight_slots(spec)) {
        if (slot.kind == WeightKind::Gain) norms.push_back(slot.name.substr(0, slot.name.size() - gain_suffix.size()));
    }
    for (const GainScale& gain : gains) {
        if (std::find(norms.begin(), norms.end(), gain.norm) != norms.end()) continue;
        const bool shared = spec.block == Block::Parallel && gain.norm.ends_with("ffn.norm");
        throw InputError(fmt::format("Cannot scale \"{}\": {}", excerpt(gain.norm, 120),
                                     shared ? "a parallel block has one norm for both branches, named attn.norm."
                                            : "the model has no such norm." + did_you_mean(gain.norm, norms)),
                         {setting::gains.reset()});
    }
}

}  // namespace blockscope
