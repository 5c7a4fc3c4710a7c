#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/course/answers/reading.h"
#include "engine/base/index.h"

namespace blockscope {

/// The labels that ranges may have.
struct RangeOwners {
    /// What stands before a label's number: "head", "h".
    std::vector<std::string> words{"head", "h", "device", "gpu", "shard", "group", "part"};
    /// The number of each range's owner. If there are fewer, they count on from the last, or from 1.
    std::vector<Index> numbers;
    /// Where the owners have names instead: "q", "k", "v".
    std::vector<std::string> names;
    /// What the ranges count.
    std::string axis = "column";
};

/// Ranges of columns or rows, from "0-1, 2-3", "0 to 1; 2 to 3", "0:2, 2:4", "[0,1] [2,3]" or "head 1: 0-1, head 2: …".
/// They come in the order typed, or in the order of their labels. Overlaps and gaps are kept: they are wrong answers,
/// not unreadable ones. A plain list such as "2, 3" is one range, unless it has a number for each of `ranges_wanted`.
/// Where one range is wanted, "64, 127" gives its ends.
Reading<std::vector<Range>> read_ranges(std::string_view typed, Index ranges_wanted = 0,
                                        const RangeOwners& owners = {});
/// "0–1, 2–3", or "0–1; 2" where a column stands alone. Both ends are included.
std::string ranges_text(const std::vector<Range>& ranges);

}  // namespace blockscope
