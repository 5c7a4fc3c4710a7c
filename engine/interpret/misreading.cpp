#include "engine/interpret/misreading.h"

#include <algorithm>

namespace blockscope {
namespace {

ColumnRun take_columns(ColumnRun& run, Index count) {
    const ColumnRun taken{run.matrix, {run.columns.first, count}, run.shard};
    run.columns = {run.columns.first + count, run.columns.size - count};
    return taken;
}

Landing landing_of(const ColumnRun& stored, const ColumnRun& read) {
    if (stored.matrix != read.matrix) return Landing::WrongRole;
    return stored.columns == read.columns ? Landing::Right : Landing::WrongColumn;
}

}  // namespace

std::vector<MisreadRun> misread_runs(const Spec& spec, Index shards) {
    std::vector<ColumnRun> assumed = fused_layout(spec, 1);
    auto reading = assumed.begin();
    std::vector<MisreadRun> runs;
    Index column = 0;
    for (ColumnRun rest : fused_layout(spec, shards)) {
        while (rest.columns.size > 0) {
            const Index count = std::min(rest.columns.size, reading->columns.size);
            const ColumnRun stored = take_columns(rest, count);
            const ColumnRun read = take_columns(*reading, count);
            runs.push_back({{column, count}, stored, read, landing_of(stored, read)});
            column += count;
            if (reading->columns.size == 0) ++reading;
        }
    }
    return runs;
}

Index count_columns(const std::vector<MisreadRun>& runs, Landing landing) {
    Index count = 0;
    for (const MisreadRun& run : runs) count += run.landing == landing ? run.columns.size : 0;
    return count;
}

}  // namespace blockscope
