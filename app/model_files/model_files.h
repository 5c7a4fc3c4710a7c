#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "app/platform/files.h"
#include "engine/formats/file_set.h"
#include "engine/formats/safetensors.h"

namespace blockscope {

constexpr std::string_view shard_index_file = "model.safetensors.index.json";
/// Two files cannot be replaced in one step, so a save first puts both under these names, the config last. From then on
/// they are the model, until each has taken its usual name.
constexpr std::string_view incoming_config_file = "config.json.new";
constexpr std::string_view incoming_weights_file = "model.safetensors.new";

struct ModelFiles {
    Path config;
    /// A safetensors file or an index of shards. If it is neither, opening it says what it is.
    std::optional<Path> checkpoint;
    /// The config of an adapter that transformers would put on top of the checkpoint.
    std::optional<Path> adapter;
};

/// From a model's folder, its folder in Hugging Face's cache, or one of its files.
ModelFiles find_model_files(const Path& path);

/// For files that have a checkpoint. Refuses an adapter.
Checkpoint open_checkpoint_files(const ModelFiles& files);

/// False also if the checkpoint is missing or cannot be opened, which reading it will report.
bool has_float_checkpoint(const ModelFiles& files);

/// Of a model's folder in Hugging Face's cache: the snapshot that refs/main names, or all of them if there is no such
/// file, as when the model was fetched by commit.
std::vector<Path> cached_snapshots(const Path& folder);

/// A safetensors file or an index of them, going by its name.
bool is_checkpoint_name(const Path& file);

/// `folder / name`, or the file there whose name differs only in letter case, as after a copy from Windows.
Path file_in(const Path& folder, std::string_view name);

/// Whether a file has this name, in any letter case. `name` is in lower case.
bool is_named(const Path& file, std::string_view name);

/// A folder's files, found as file_in() finds them.
FileSet files_of(const Path& folder);

inline JsonValue read_json_file(const Path& path, Index max_bytes = limits::text_file_bytes) {
    return read_json(open_file(path), max_bytes);
}

}  // namespace blockscope
