#include "app/session/user_state/user_state.h"

#include <fmt/core.h>

#include "app/platform/files.h"
#include "app/session/scene/scene_file.h"
#include "app/session/scene/toml_input.h"

namespace blockscope {
namespace {

constexpr std::string_view last_scene_file = "last-scene.toml";
constexpr std::string_view recent_files_file = "recent.toml";
constexpr Index recent_files_version = 1;
constexpr std::size_t max_recent_files = 6;

bool is_kept(const Path& folder, std::string_view name) {
    return !folder.empty() && exists(folder / name);
}

}  // namespace

void UserState::read(std::string_view name, const std::function<void(const Path&)>& take) const {
    if (!is_kept(folder_, name)) return;
    const Path file = folder_ / name;
    try {
        take(file);
    } catch (const InputError& error) {
        const auto marked = [&](const std::string& copy) {
            return fmt::format("{}.unreadable{}{}", file.stem().string(), copy, file.extension().string());
        };
        std::string aside = marked("");
        for (int copy = 2; is_kept(folder_, aside); ++copy) aside = marked(fmt::format("-{}", copy));
        const std::error_code failure = rename_file(file, folder_ / aside);
        throw InputError(fmt::format("{}{}", error.what(), failure ? "" : " The file is kept as " + aside + "."));
    }
}

void UserState::keep(std::string_view name, std::string_view text) const {
    if (folder_.empty()) return;
    make_folder(folder_);
    write_file_atomically(folder_ / name, text);
}

std::optional<FileLock> UserState::lock() const {
    if (folder_.empty()) return std::nullopt;
    make_folder(folder_);
    return FileLock(folder_ / ".lock", std::chrono::seconds(2));
}

std::optional<Scene> UserState::last_scene() const {
    std::optional<Scene> scene;
    read(last_scene_file, [&](const Path& path) { scene = read_scene(path); });
    return scene;
}

void UserState::keep_scene(const Scene& scene) const {
    keep(last_scene_file, fmt::format("version = {}\n{}", scene_version, settings_toml(scene)));
}

std::vector<std::string> UserState::recent_files() const {
    toml::table table;
    read(recent_files_file, [&](const Path& path) { table = parse_toml(read_text_file(path), {path.string()}); });
    if (table["version"].value_or(recent_files_version) > recent_files_version)
        throw InputError((folder_ / recent_files_file).string() + " was written by a newer Blockscope.");
    std::vector<std::string> files;
    if (const toml::array* listed = table["files"].as_array()) {
        for (const toml::node& file : *listed) files.push_back(file.value_or(std::string()));
    }
    std::erase(files, "");
    return files;
}

void UserState::note_recent(const Path& file) const {
    const std::string whole = absolute(file).lexically_normal().string();
    const std::optional<FileLock> held = lock();
    std::vector<std::string> files = recent_files();
    std::erase(files, whole);
    files.insert(files.begin(), whole);
    files.resize(std::min(files.size(), max_recent_files));

    std::string text = fmt::format("version = {}\nfiles = [\n", recent_files_version);
    for (const std::string& each : files) text += fmt::format("    {},\n", toml_string(each));
    keep(recent_files_file, text + "]\n");
}

}  // namespace blockscope
