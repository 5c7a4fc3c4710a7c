#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/platform/path.h"
#include "app/session/hub/settings.h"
#include "engine/base/index.h"

namespace blockscope {

/// Begins the name of each model's folder in the cache.
constexpr std::string_view cached_model_prefix = "models--";

struct CachedModel {
    /// "openai-community/gpt2".
    std::string name;
    /// For load_model().
    Path folder;
    std::string family;
    Index parameters = 0;
    /// Otherwise it opens for costing only.
    bool runs = false;
    /// Empty for the main branch. Otherwise the branch or tag that it was fetched by, or the start of its commit.
    std::string revision;
};

/// The models in the cache that have a config Blockscope accepts and safetensors weights, by name. Only
/// configs are read, and nothing is contacted.
std::vector<CachedModel> list_cached_models(const HubSettings& settings);

/// Where the cache keeps the model of that name.
Path cache_folder(const HubSettings& settings, std::string_view name);

}  // namespace blockscope
