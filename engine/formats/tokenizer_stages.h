#pragma once

#include <string_view>
#include <vector>

#include "engine/formats/json_value.h"

namespace blockscope {

/// The members of a "Sequence" in tokenizer.json, however nested, or the one stage that is not a sequence. `list` is
/// the key under which a sequence has them.
std::vector<JsonValue> stages_of(const JsonValue& stage, std::string_view list);

/// How many of the file's pre-tokenizers are "ByteLevel".
Index byte_level_stages(const JsonValue& file);

[[noreturn]] void refuse_tokenizer_feature(const JsonValue& setting);

}  // namespace blockscope
