#pragma once

#include <functional>
#include <string>

#include "app/platform/abilities.h"
#include "app/platform/environment.h"
#include "app/platform/http.h"

namespace blockscope {

struct HubSettings {
    /// Empty if the environment names no home.
    Path cache;
    /// Without a slash at the end.
    std::string endpoint;
    /// The variable that forbids downloads; empty if none does.
    std::string forbidden_by;
    /// A snapshot's files are links to the blobs, not copies of them.
    bool uses_links = true;
    /// Sizes and hashes come from the hub's list of files, where the headers of its redirects cannot be read.
    bool reads_listing = !sees_redirects();
    HttpSettings http;
};

using Environment = std::function<std::optional<std::string>(const std::string& name)>;

/// Reads the variables that Hugging Face's own tools read, so that both find the same cache.
HubSettings hub_settings(const Environment& environment = environment_variable);

}  // namespace blockscope
