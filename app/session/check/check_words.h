#pragma once

#include <string>
#include <vector>

#include "app/session/check/tensor_check.h"

namespace blockscope {

/// What goes wrong, in one sentence. An empty variant stands for the usual one.
std::string mistake_sentence(Mistake mistake, std::string_view variant);

/// "head 2, token 3, key 1"
std::string checked_cell_text(const Shape& shape, const Cell& cell);

/// That all match, or where the first difference is.
std::string check_verdict(const TensorCheck& check);
/// A sentence for each diagnosis, or one that says that there is none. Empty if all match.
std::vector<std::string> diagnosis_sentences(const TensorCheck& check);

}  // namespace blockscope
