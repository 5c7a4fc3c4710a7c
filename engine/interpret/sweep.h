#pragma once

#include <string>
#include <vector>

#include "engine/interpret/metric.h"

namespace blockscope {

/// A place that can be patched or ablated: one head's output at every token, or one token's row of the stream that
/// enters a block.
struct Site {
    enum class Kind : std::uint8_t { Head, Stream };

    Kind kind = Kind::Head;
    /// In the order in which the blocks run.
    Index block = 0;
    /// The head, or the token's position.
    Index number = 0;

    bool operator==(const Site&) const = default;
};

/// "pass1.layer2.attn.head3" or "pass1.layer2.resid_pre.token5".
std::string site_name(const Spec& spec, const Site& site);
/// A model with one pass may leave out "pass1.". Throws an InputError if the model or the prompt has no such site.
Site site_named(const Spec& spec, Index tokens, std::string_view name);

/// Puts the numbers of `source`'s first call at the site.
Intervention patch_at(const Inference& source, const Site& site);

/// The metric after the prompt of `run`, with each site in turn taken from `source` or, without one, set to zero. The
/// two must have the same spec and plan, and prompts of one length. Only what follows a site is computed again.
Steps<std::vector<double>> sweep(const Inference& run, const Inference* source, std::vector<Site> sites, Metric metric);

}  // namespace blockscope
