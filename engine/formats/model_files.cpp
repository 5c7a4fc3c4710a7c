#include "engine/formats/model_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "engine/files/files.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
}

bool is_safetensors(const fs::path& file) {
    return lower_case(file.extension().string()) == ".safetensors";
}

bool is_shard_index(const fs::path& file) {
    return lower_case(file.filename().string()).ends_with(".safetensors.index.json");
}

/// In order. A folder that cannot be read has none.
std::set<fs::path> folder_entries(const fs::path& folder) {
    std::set<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        entries.insert(folder / entry->path().filename());
    }
    return entries;
}

/// The files of a folder that hold weights, in any format.
std::set<fs::path> weight_files(const fs::path& folder) {
    const std::set<std::string> extensions{".safetensors", ".gguf", ".pt", ".pth", ".ckpt"};
    std::set<fs::path> files = folder_entries(folder);
    std::erase_if(files, [&](const fs::path& file) {
        const std::string name = lower_case(file.filename().string());
        return !extensions.contains(fs::path(name).extension().string()) &&
               !(name.starts_with("pytorch_model") && name.ends_with(".bin"));
    });
    return files;
}

/// The file of a model's folder that a value in one of its JSON files names.
fs::path file_named_by(const JsonValue& name, const fs::path& folder) {
    // Judged by the name alone: the hub cache's files are all links that lead out of the folder.
    const fs::path relative(name.text());
    if (relative.has_root_path() || std::find(relative.begin(), relative.end(), "..") != relative.end()) {
        name.refuse("that path may not leave the model's folder.");
    }
    return folder / relative;
}

JsonValue shards_by_tensor(const fs::path& index) {
    return read_json_file(index, limits::header_bytes).at("weight_map");
}

/// As in transformers, the index only names the shards: all that they hold is read, and the last copy counts.
Checkpoint open_shards(const fs::path& index) {
    const JsonValue shard_of = shards_by_tensor(index);
    std::map<fs::path, Checkpoint> shards;
    for (const std::string& tensor : shard_of.keys()) {
        const fs::path path = file_named_by(shard_of.at(tensor), index.parent_path());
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
fs::path checkpoint_holding(const fs::path& file) {
    if (is_shard_index(file) || is_named(file, weights_file)) return file;
    for (const fs::path& index : folder_entries(file.parent_path())) {
        if (!is_shard_index(index)) continue;
        const JsonValue shard_of = shards_by_tensor(index);
        for (const std::string& tensor : shard_of.keys()) {
            if (fs::path(shard_of.at(tensor).text()).lexically_normal() == file.filename()) return index;
        }
    }
    return file;
}

fs::path current_snapshot(const fs::path& folder) {
    if (is_present(folder / config_file)) return folder;
    const std::vector<fs::path> snapshots = cached_snapshots(folder);
    if (snapshots.size() > 1) {
        throw InputError(fmt::format("{} holds {} and no refs/main. Open one of them, such as {}.", folder.string(),
                                     counted(std::ssize(snapshots), "revision"), snapshots.front().string()));
    }
    return snapshots.empty() ? folder : snapshots.front();
}

/// What transformers reads with this config, which may be missing.
ModelFiles files_beside_config(const fs::path& config) {
    const fs::path folder = config.parent_path();
    ModelFiles files{config};
    if (const fs::path adapter = file_in(folder, "adapter_config.json"); is_present(adapter)) files.adapter = adapter;
    for (const std::string_view name : {shard_index_file, weights_file}) {
        if (const fs::path file = file_in(folder, name); is_present(file)) files.checkpoint = file;
    }
    if (!is_present(config)) return files;
    if (const JsonValue keys = read_json_file(config); keys.has("transformers_weights")) {
        const JsonValue name = keys.at("transformers_weights");
        const fs::path file = file_named_by(name, folder);
        if (!is_checkpoint_name(file)) name.refuse("must name a safetensors file or an index of them.");
        // A config that stands alone can still be costed.
        if (is_present(file) || !weight_files(folder).empty()) files.checkpoint = file;
    }
    return files;
}

std::optional<ModelFiles> files_of_interrupted_save(const fs::path& folder) {
    if (!is_present(folder / incoming_config_file)) return std::nullopt;
    return ModelFiles{folder / incoming_config_file,
                      folder / (is_present(folder / incoming_weights_file) ? incoming_weights_file : weights_file)};
}

void require_config(const ModelFiles& files) {
    if (is_present(files.config)) return;
    if (files.checkpoint) refuse_other_formats(open_file(*files.checkpoint));
    const fs::path folder = files.config.parent_path();
    throw InputError(fmt::format("{} has no config.json. A model folder holds config.json and model.safetensors.",
                                 folder.empty() ? "This folder" : folder.string()));
}

ModelFiles files_in_folder(const fs::path& folder) {
    if (const std::optional<ModelFiles> saved = files_of_interrupted_save(folder)) return *saved;
    ModelFiles files = files_beside_config(file_in(folder, config_file));
    const std::set<fs::path> others = weight_files(folder);
    if (!files.checkpoint && !others.empty()) {
        const Index count = std::ranges::count_if(others, is_safetensors);
        files.checkpoint = count == 0 ? *others.begin() : *std::ranges::find_if(others, is_safetensors);
        if (count > 1) files.checkpoint = folder / shard_index_file;
        // Transformers would read this one, so a file under another name cannot stand in for it.
        if (const fs::path pickle = file_in(folder, "pytorch_model.bin"); is_present(pickle)) files.checkpoint = pickle;
    }
    require_config(files);
    return files;
}

}  // namespace

ModelFiles find_model_files(const fs::path& path) {
    if (is_folder(path)) return files_in_folder(current_snapshot(path));
    refuse_other_formats(open_file(path));
    const fs::path folder = path.parent_path();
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
    const fs::path file = files.checkpoint.value_or("");
    return is_shard_index(file) ? open_shards(file) : open_safetensors(open_file(file));
}

std::vector<fs::path> cached_snapshots(const fs::path& folder) {
    if (is_present(folder / "refs/main")) {
        return {folder / "snapshots" / fs::path(trimmed(read_text_file(folder / "refs/main"))).filename()};
    }
    std::vector<fs::path> snapshots;
    std::ranges::copy_if(folder_entries(folder / "snapshots"), std::back_inserter(snapshots), is_folder);
    return snapshots;
}

bool is_checkpoint_name(const fs::path& file) {
    return is_safetensors(file) || is_shard_index(file);
}

fs::path file_in(const fs::path& folder, std::string_view name) {
    if (is_present(folder / name)) return folder / name;
    for (const fs::path& entry : folder_entries(folder)) {
        if (is_named(entry, name)) return entry;
    }
    return folder / name;
}

bool is_named(const fs::path& file, std::string_view name) {
    return lower_case(file.filename().string()) == name;
}

bool is_present(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(fs::symlink_status(path, unreadable));
}

JsonValue read_json_file(const fs::path& path, Index max_bytes) {
    refuse_other_formats(open_file(path));
    return JsonValue::parse(read_text_file(path, max_bytes), path.string());
}

}  // namespace blockscope
