#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "app/platform/http.h"

namespace blockscope {

struct HubSettings {
    /// Empty if the environment names no home.
    std::filesystem::path cache;
    /// Without a slash at the end.
    std::string endpoint;
    /// The variable that forbids downloads; empty if none does.
    std::string forbidden_by;
    /// A snapshot's files are links to the blobs, not copies of them.
    bool uses_links = true;
    HttpSettings http;
};

/// A variable's value, or null. The program passes std::getenv.
using Environment = std::function<const char*(const char* name)>;

/// Reads the variables that Hugging Face's own tools read, so that both find the same cache.
HubSettings hub_settings(const Environment& environment);

}  // namespace blockscope
