#pragma once

#include <string_view>
#include <vector>

#include "engine/base/index.h"
#include "engine/formats/file_set.h"

namespace blockscope {

constexpr std::string_view generation_config_file = "generation_config.json";

/// The ids that end a model's text: `eos_token_id`, one id or a list, of the folder's generation_config.json
/// or, if that names none, of the config itself.
std::vector<Index> read_end_tokens(const FileSet& folder, const JsonValue& config);

}  // namespace blockscope
