#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/session/results/result_cache.h"
#include "app/session/runs/focus.h"
#include "engine/interpret/residual.h"

namespace blockscope {

/// Which split of the residual stream is wanted.
struct StreamQuestion {
    /// The token, and the logit that is pushed.
    Index call = 0;
    Index row = 0;
    Index logit = 0;
    /// The latest state of the stream that the cursor has reached, if any.
    NodeId stream = no_node;
    /// Heads have rows of their own in every block, or else only in this one, if it is one.
    bool every_head = false;
    Place unfolded;
};

/// About the chosen token and logit at the cursor, with the heads summed.
StreamQuestion stream_question(const View& view);

/// One row: a writer, or all of a block's heads together.
struct WriterRow {
    Contribution::Writer writer = Contribution::Writer::Token;
    Place place;
    NodeId added_at = no_node;
    /// Its share of the stream as that stands at the cursor; empty if it has not written yet.
    std::vector<float> vector;
    /// What it adds to the logit, less what it adds to the mean logit.
    double push = 0;
    /// What the run's interventions changed: the share, and the push from this.
    bool vector_changed = false;
    std::optional<double> push_before;
};

/// What the model would say if it stopped after a block.
struct EarlyAnswer {
    Index token = 0;
    float chance = 0;
};

struct StreamTable {
    StreamQuestion asked;
    std::vector<WriterRow> rows;
    /// One for each block of the call.
    std::vector<EarlyAnswer> answers;

    /// What the rows were made from, for the next table to reuse.
    std::shared_ptr<const LogitSplit> split;
    std::shared_ptr<const std::vector<Contribution>> written;
    std::shared_ptr<const StreamTable> baseline;
};

Finding<StreamTable> stream_table(const View& view, const StreamQuestion& question);

}  // namespace blockscope
