#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/platform/path.h"
#include "app/session/hub/settings.h"
#include "engine/base/index.h"

namespace blockscope {

struct OfferedModel {
    std::string_view title;
    std::string_view name;
    std::string_view wiring;
};

constexpr std::array<OfferedModel, 3> offered_models{{
    {"GPT-2", "openai-community/gpt2", "serial blocks, learned positions"},
    {"Pythia-70M", "EleutherAI/pythia-70m", "attention and FFN side by side, rotary positions"},
    {"SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M", "serial blocks, grouped heads, SwiGLU"},
}};

struct RemoteFile {
    std::string name;
    /// The hub's hash of the contents, under which the cache keeps them.
    std::string tag;
    /// The hub does not always give the size of a small file.
    std::optional<Index> size;
};

struct DownloadPlan {
    std::string name;
    /// Every file comes from this one commit.
    std::string revision;
    std::vector<RemoteFile> files;
    /// Of the files whose size is known.
    Index bytes = 0;
    /// Those that the cache already had when the plan was made.
    Index bytes_present = 0;
};

using DownloadProgress = std::function<void(Index bytes_present, Index bytes)>;

// Both of these throw an InputError that names the cause.

/// Asks the hub for the hashes and sizes of a model's configs, tokenizer and model.safetensors. Writes nothing.
Steps<DownloadPlan> plan_download(const HubSettings& settings, std::string_view name);

/// Fetches what the cache lacks or holds damaged, carrying on where an earlier try ended, and gives the folder for
/// load_model(). A file enters the cache only once its hash is right.
Steps<Path> download_model(const HubSettings& settings, const DownloadPlan& plan,
                           const DownloadProgress& progress = {});

}  // namespace blockscope
