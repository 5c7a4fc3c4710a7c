#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/session/settings/setup.h"

namespace blockscope {

/// "norm=factor; …". A norm named twice keeps its later factor. Throws an InputError that quotes what cannot be read.
std::vector<GainScale> parse_gains(std::string_view text);
std::string gains_text(const std::vector<GainScale>& gains);

/// Throws an InputError if the model lacks one of the norms.
void validate_gains(const Spec& spec, const std::vector<GainScale>& gains);

}  // namespace blockscope
