#include "app/model_files/model_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_safetensors(const Path& file) {
    return lower_case(file.extension().string()) == ".safetensors";
}

bool is_shard_index(const Path& file) {
    return lower_case(file.filename().string()).ends_with(".safetensors.index.json");
}

/// In order. A folder that cannot be read has none.
std::set<Path> folder_entries(const Path& folder) {
    std::set<Path> entries;
    for (const Path& entry : list_folder(folder.empty() ? "." : folder)) entries.insert(folder / entry.filename());
    return entries;
}

/// The files of a folder that hold weights, in any format.
std::set<Path> weight_files(const Path& folder) {
    const std::set<std::string> extensions{".safetensors", ".gguf", ".pt", ".pth", ".ckpt"};
    std::set<Path> files = folder_entries(folder);
    std::erase_if(files, [&](const Path& file) {
        const std::string name = lower_case(file.filename().string());
        return !extensions.contains(Path(name).extension().string()) &&
               !(name.starts_with("pytorch_model") && name.ends_with(".bin"));
    });
    return files;
}

/// The file of a model's folder that a value in one of its JSON files names.
Path file_named_by(const JsonValue& name, const Path& folder) {
    // Judged by the name alone: the hub cache's files are all links that lead out of the folder.
    const Path relative(name.text());
    if (relative.has_root_path() || std::ranges::count(relative.parts(), Path("..")) > 0) {
        name.refuse("that path may not leave the model's folder.");
    }
    return folder / relative;
}

JsonValue shards_by_tensor(const Path& index) {
    return read_json_file(index, limits::header_bytes).at("weight_map");
}

/// As in transformers, the index only names the shards: all that they hold is read, and the last copy counts.
Checkpoint open_shards(const Path& index) {
    const JsonValue shard_of = shards_by_tensor(index);
    std::map<Path, Checkpoint> shards;
    for (const std::string& tensor : shard_of.keys()) {
        const Path path = file_named_by(shard_of.at(tensor), index.parent_path());
        if (!shards.contains(path)) {
            if (!is_present(path)) {
                throw InputError(fmt::format("The shard {} is missing; {} lists it. Download or copy it again.",
                                             path.string(), index.filename().string()));
            }
            shards.emplace(path, open_safetensors(open_file(path)));
        }
        if (!shards.at(path).contains(tensor)) shard_of.at(tensor).refuse("that shard does not hold the tensor.");
    }
    Checkpoint whole;
    for (const auto& shard : shards) {
        for (const auto& [name, tensor] : shard.second) whole.insert_or_assign(name, tensor);
    }
    return whole;
}

/// The index beside a file that lists it as a shard, or else the file itself.
Path checkpoint_holding(const Path& file) {
    if (is_shard_index(file) || is_named(file, weights_file)) return file;
    for (const Path& index : folder_entries(file.parent_path())) {
        if (!is_shard_index(index)) continue;
        const JsonValue shard_of = shards_by_tensor(index);
        for (const std::string& tensor : shard_of.keys()) {
            if (Path(shard_of.at(tensor).text()).lexically_normal() == file.filename()) return index;
        }
    }
    return file;
}

Path current_snapshot(const Path& folder) {
    if (is_present(folder / config_file)) return folder;
    const std::vector<Path> snapshots = cached_snapshots(folder);
    if (snapshots.size() > 1) {
        throw InputError(fmt::format("{} holds {} and no refs/main. Open one of them, such as {}.", folder.string(),
                                     counted(std::ssize(snapshots), "revision"), snapshots.front().string()));
    }
    return snapshots.empty() ? folder : snapshots.front();
}

/// What transformers reads with this config, which may be missing.
ModelFiles files_beside_config(const Path& config) {
    const Path folder = config.parent_path();
    ModelFiles files{config};
    if (const Path adapter = file_in(folder, "adapter_config.json"); is_present(adapter)) files.adapter = adapter;
    for (const std::string_view name : {shard_index_file, weights_file}) {
        if (const Path file = file_in(folder, name); is_present(file)) files.checkpoint = file;
    }
    if (!is_present(config)) return files;
    if (const JsonValue keys = read_json_file(config); keys.has("transformers_weights")) {
        const JsonValue name = keys.at("transformers_weights");
        const Path file = file_named_by(name, folder);
        if (!is_checkpoint_name(file)) name.refuse("must name a safetensors file or an index of them.");
        // A config that stands alone can still be costed.
        if (is_present(file) || !weight_files(folder).empty()) files.checkpoint = file;
    }
    return files;
}

std::optional<ModelFiles> files_of_interrupted_save(const Path& folder) {
    if (!is_present(folder / incoming_config_file)) return std::nullopt;
    return ModelFiles{folder / incoming_config_file,
                      folder / (is_present(folder / incoming_weights_file) ? incoming_weights_file : weights_file)};
}

void require_config(const ModelFiles& files) {
    if (is_present(files.config)) return;
    if (files.checkpoint) refuse_other_formats(open_file(*files.checkpoint));
    const Path folder = files.config.parent_path();
    throw InputError(fmt::format("{} has no config.json. A model folder holds config.json and model.safetensors.",
                                 folder.empty() ? "This folder" : folder.string()));
}

ModelFiles files_in_folder(const Path& folder) {
    if (const std::optional<ModelFiles> saved = files_of_interrupted_save(folder)) return *saved;
    ModelFiles files = files_beside_config(file_in(folder, config_file));
    const std::set<Path> others = weight_files(folder);
    if (!files.checkpoint && !others.empty()) {
        const Index count = std::ranges::count_if(others, is_safetensors);
        files.checkpoint = count == 0 ? *others.begin() : *std::ranges::find_if(others, is_safetensors);
        if (count > 1) files.checkpoint = folder / shard_index_file;
        // Transformers would read this one, so a file under another name cannot stand in for it.
        if (const Path pickle = file_in(folder, "pytorch_model.bin"); is_present(pickle)) files.checkpoint = pickle;
    }
    require_config(files);
    return files;
}

}  // namespace

ModelFiles find_model_files(const Path& path) {
    if (is_folder(path)) return files_in_folder(current_snapshot(path));
    refuse_other_formats(open_file(path));
    const Path folder = path.parent_path();
    if (is_named(path, config_file) || is_named(path, weights_file)) {
        if (const std::optional<ModelFiles> saved = files_of_interrupted_save(folder)) return *saved;
    }
    if (is_named(path, config_file)) return files_beside_config(path);
    if (!is_checkpoint_name(path)) return {path};
    ModelFiles files{file_in(folder, config_file), checkpoint_holding(path)};
    require_config(files);
    return files;
}

Checkpoint open_checkpoint_files(const ModelFiles& files) {
    if (files.adapter) {
        throw InputError(
            fmt::format("{} describes an adapter, which Blockscope does not apply. Merge it into the "
                        "weights, or open the model's own safetensors file to run without it.",
                        files.adapter->string()));
    }
    const Path file = files.checkpoint.value_or("");
    return is_shard_index(file) ? open_shards(file) : open_safetensors(open_file(file));
}

bool has_float_checkpoint(const ModelFiles& files) {
    try {
        return files.checkpoint && !is_half_precision(open_checkpoint_files(files));
    } catch (const InputError&) {
        return false;
    }
}

std::vector<Path> cached_snapshots(const Path& folder) {
    if (is_present(folder / "refs/main")) {
        return {folder / "snapshots" / Path(trimmed(read_text_file(folder / "refs/main"))).filename()};
    }
    std::vector<Path> snapshots;
    std::ranges::copy_if(folder_entries(folder / "snapshots"), std::back_inserter(snapshots), is_folder);
    return snapshots;
}

bool is_checkpoint_name(const Path& file) {
    return is_safetensors(file) || is_shard_index(file);
}

Path file_in(const Path& folder, std::string_view name) {
    if (is_present(folder / name)) return folder / name;
    for (const Path& entry : folder_entries(folder)) {
        if (is_named(entry, name)) return entry;
    }
    return folder / name;
}

bool is_named(const Path& file, std::string_view name) {
    return lower_case(file.filename().string()) == name;
}

FileSet files_of(const Path& folder) {
    return {[folder](std::string_view name) { return is_present(file_in(folder, name)); },
            [folder](std::string_view name) { return open_file(file_in(folder, name)); }};
}

}  // namespace blockscope
