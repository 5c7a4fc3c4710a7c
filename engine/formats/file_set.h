#pragma once

#include <functional>
#include <string_view>

#include "engine/base/byte_source.h"
#include "engine/base/limits.h"
#include "engine/formats/json_value.h"

namespace blockscope {

constexpr std::string_view config_file = "config.json";
constexpr std::string_view weights_file = "model.safetensors";

/// The files that come with a model, by their usual names.
struct FileSet {
    std::function<bool(std::string_view name)> has;
    /// Throws an InputError if the file is missing or cannot be read.
    std::function<ByteSource(std::string_view name)> open;
};

/// Says so if the file is a Git LFS pointer or a web page instead.
JsonValue read_json(const ByteSource& file, Index max_bytes = limits::text_file_bytes);

}  // namespace blockscope
