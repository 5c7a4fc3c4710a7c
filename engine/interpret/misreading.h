#pragma once

#include <vector>

#include "engine/graph/fused_layout.h"

namespace blockscope {

enum class Landing {
    Right,
    /// In the right matrix, but as another of its columns.
    WrongColumn,
    WrongRole,
};

/// Neighbouring columns of a fused matrix that were stored as one thing and are read as another, or as the same.
struct MisreadRun {
    /// In the fused matrix.
    Range columns;
    ColumnRun stored;
    ColumnRun read;
    Landing landing = Landing::Right;
};

/// The fused matrix from left to right, stored in `shards` shards and read as if it were one.
std::vector<MisreadRun> misread_runs(const Spec& spec, Index shards);

Index count_columns(const std::vector<MisreadRun>& runs, Landing landing);

}  // namespace blockscope
