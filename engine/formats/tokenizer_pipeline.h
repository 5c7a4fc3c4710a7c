#pragma once

#include "engine/formats/json_value.h"
#include "engine/formats/tokenizer_config.h"
#include "engine/text/tokenizer.h"

namespace blockscope {

// Each of these gives a tokenizer that knows how to make words and how to decode, but has no tokens yet.

/// As tokenizer.json writes it. What is not implemented is refused by its key.
Tokenizer written_pipeline(const JsonValue& file);

/// As a class other than `Generic` builds it, whatever that file says.
Tokenizer class_pipeline(const TokenizerConfig& config);

}  // namespace blockscope
