#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

constexpr std::string_view generation_config_file = "generation_config.json";

/// The ids that end a model's text: `eos_token_id`, one id or a list, of the generation_config.json beside this config
/// or, if that names none, of the config itself.
std::vector<Index> read_end_tokens(const std::filesystem::path& config);

}  // namespace blockscope
