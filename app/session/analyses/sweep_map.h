#pragma once

#include <string>
#include <vector>

#include "app/session/runs/focus.h"
#include "engine/interpret/sweep.h"

namespace blockscope {

/// Each is one more run of the model.
constexpr Index max_sweep_sites = 12'000;

struct SweepQuestion {
    Site::Kind kind = Site::Kind::Head;
    Metric metric;
    /// The prompt that patches come from. With none, each site is set to zero.
    std::vector<Index> source;
};

/// What a run says after its prompt.
struct SweepEnd {
    double metric = 0;
    Index likeliest = 0;
};

/// A sweep as far as it has come. It starts from the run without its interventions, so that opening one of its cells
/// does not change it.
struct SweepMap {
    Index blocks = 0;
    Index columns = 0;
    /// Of the prompt's run and then the source's; empty until they have run.
    std::vector<SweepEnd> ends;
    /// The metric at the first sites, block by block.
    std::vector<double> values;
    std::string problem;

    bool is_whole() const { return std::ssize(values) == blocks * columns; }
};

/// Goes on with the sweep, unless the scene has stopped it.
SweepMap sweep_map(const View& view, const SweepQuestion& question);

/// Every site of a kind, block by block. Throws an InputError if there are too many.
std::vector<Site> sites_to_sweep(const Request& request, Site::Kind kind);

/// The run with this site patched or, for a question without a source, its head muted.
Changes open_site(const View& view, const SweepQuestion& question, const Site& site);

}  // namespace blockscope
