#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/base/limits.h"
#include "engine/formats/json_value.h"
#include "engine/formats/safetensors.h"

namespace blockscope {

constexpr std::string_view config_file = "config.json";
constexpr std::string_view weights_file = "model.safetensors";
constexpr std::string_view shard_index_file = "model.safetensors.index.json";
/// Two files cannot be replaced in one step, so a save first puts both under these names, the config last. From then on
/// they are the model, until each has taken its usual name.
constexpr std::string_view incoming_config_file = "config.json.new";
constexpr std::string_view incoming_weights_file = "model.safetensors.new";

struct ModelFiles {
    std::filesystem::path config;
    /// A safetensors file or an index of shards. If it is neither, opening it says what it is.
    std::optional<std::filesystem::path> checkpoint;
    /// The config of an adapter that transformers would put on top of the checkpoint.
    std::optional<std::filesystem::path> adapter;
};

/// From a model's folder, its folder in Hugging Face's cache, or one of its files.
ModelFiles find_model_files(const std::filesystem::path& path);

/// For files that have a checkpoint. Refuses an adapter.
Checkpoint open_checkpoint_files(const ModelFiles& files);

/// Of a model's folder in Hugging Face's cache: the snapshot that refs/main names, or all of them if there is no such
/// file, as when the model was fetched by commit.
std::vector<std::filesystem::path> cached_snapshots(const std::filesystem::path& folder);

/// A safetensors file or an index of them, going by its name.
bool is_checkpoint_name(const std::filesystem::path& file);

/// `folder / name`, or the file there whose name differs only in letter case, as after a copy from Windows.
std::filesystem::path file_in(const std::filesystem::path& folder, std::string_view name);

/// Whether a file has this name, in any letter case. `name` is in lower case.
bool is_named(const std::filesystem::path& file, std::string_view name);

/// A link whose file is gone counts, so that opening it can say so.
bool is_present(const std::filesystem::path& path);

/// Says so if the file is a Git LFS pointer or a web page instead.
JsonValue read_json_file(const std::filesystem::path& path, Index max_bytes = limits::text_file_bytes);

}  // namespace blockscope
