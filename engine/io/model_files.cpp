#include "engine/io/model_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/io/files.h"
#include "engine/io/safetensors.h"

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

/// The files of a folder that hold weights, in any format.
std::set<fs::path> weight_files(const fs::path& folder) {
    const std::set<std::string> extensions{".safetensors", ".gguf", ".pt", ".pth", ".ckpt"};
    std::set<fs::path> files;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const std::string name = lower_case(entry.path().filename().string());
        if (extensions.contains(fs::path(name).extension().string()) ||
            (name.starts_with("pytorch_model") && name.ends_with(".bin"))) {
            files.insert(folder / entry.path().filename());
        }
    }
    return files;
}

/// Hugging Face's cache keeps a model's files in snapshots/REVISION, and the current revision in refs/main.
fs::path current_snapshot(const fs::path& folder) {
    if (is_present(folder / config_file) || !is_present(folder / "refs/main")) return folder;
    return folder / "snapshots" / fs::path(trimmed(read_text_file(folder / "refs/main"))).filename();
}

std::optional<fs::path> usual_checkpoint(const fs::path& folder) {
    for (const std::string_view name : {weights_file, shard_index_file}) {
        if (const fs::path file = file_in(folder, name); is_present(file)) return file;
    }
    return std::nullopt;
}

std::optional<ModelFiles> files_of_interrupted_save(const fs::path& folder) {
    if (!is_present(folder / incoming_config_file)) return std::nullopt;
    return ModelFiles{folder / incoming_config_file,
                      folder / (is_present(folder / incoming_weights_file) ? incoming_weights_file : weights_file)};
}

ModelFiles files_in_folder(const fs::path& folder) {
    if (const std::optional<ModelFiles> saved = files_of_interrupted_save(folder)) return *saved;
    ModelFiles files{file_in(folder, config_file), usual_checkpoint(folder)};
    const std::set<fs::path> others = weight_files(folder);
    if (!files.checkpoint && !others.empty()) {
        const Index count = std::ranges::count_if(others, is_safetensors);
        files.checkpoint = count == 0 ? *others.begin() : *std::ranges::find_if(others, is_safetensors);
        if (count > 1) files.checkpoint = folder / shard_index_file;
    }
    if (!is_present(files.config)) {
        if (files.checkpoint) refuse_other_formats(open_file(*files.checkpoint));
        throw InputError(fmt::format("{} has no config.json. A model folder holds config.json and model.safetensors.",
                                     folder.empty() ? "This folder" : folder.string()));
    }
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
    if (is_named(path, config_file)) return {path, usual_checkpoint(folder)};
    if (!is_safetensors(path) && !is_named(path, shard_index_file)) return {path, std::nullopt};
    const fs::path index = file_in(folder, shard_index_file);
    return {files_in_folder(folder).config, !is_named(path, weights_file) && is_present(index) ? index : path};
}

fs::path file_in(const fs::path& folder, std::string_view name) {
    if (is_present(folder / name)) return folder / name;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (is_named(entry->path(), name)) return folder / entry->path().filename();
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
