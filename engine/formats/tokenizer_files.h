#pragma once

#include <string_view>

#include "engine/base/steps.h"
#include "engine/formats/file_set.h"
#include "engine/text/vocabulary.h"

namespace blockscope {

/// The tokenizer that AutoTokenizer builds from a checkpoint's folder. `embedded` is the number of ids that the model
/// has. A tokenizer that is missing, damaged or of another kind gives a vocabulary of ids, with `why_ids` filled in.
Steps<Vocabulary> read_vocabulary(const FileSet& folder, std::string_view family, Index embedded);

}  // namespace blockscope
