#pragma once

#include <string_view>
#include <vector>

#include "engine/text/tokenizer.h"

namespace blockscope {

/// The tokens of one word, in O(n log n) time. The places, in the pieces and in the log, are within `word`.
std::vector<Piece> merge_word(const Tokenizer& tokenizer, std::string_view word, MergeLog& log);

}  // namespace blockscope
