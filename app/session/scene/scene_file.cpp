#include "app/session/scene/scene_file.h"

#include <fmt/core.h>

#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/session/hub/cache.h"
#include "app/session/models/library.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/other_servers.h"
#include "app/session/scene/toml_input.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// In a scene even the prompt's are taken for slips: one that is meant is written as an escape.
std::string with_plain_scene_spaces(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool no_break = text.substr(at).starts_with(no_break_space);
        plain += no_break ? ' ' : text[at];
        if (no_break) at += no_break_space.size() - 1;
    }
    return plain;
}

bool is_model_path(std::string_view name) {
    return !Library::is_built_in(name) && !is_carried_name(name);
}

std::string portable_path(const Path& model, const Path& folder) {
    if (model.string().starts_with(cached_model_prefix) && !exists(model)) return model.string();
    const std::optional<Path> inside = path_inside(folder, model);
    if (!inside) return absolute(model).lexically_normal().string();
    // A folder with a built-in model's name must still read as a folder.
    return (is_model_path(inside->string()) ? *inside : "." / *inside).string();
}

}  // namespace

Scene read_scene(const Path& path) {
    const std::string text = read_text_file(path);
    if (trimmed(with_plain_scene_spaces(text)).empty())
        throw InputError(
            fmt::format("{} is empty. A scene has at least one line, such as version = 1.", path.string()));
    return parse_received_scene(text, path.string(), path.parent_path());
}

Scene parse_received_scene(std::string_view text, const std::string& name, const Path& folder) {
    Scene scene = parse_scene(text, name, folder);
    try {
        refuse_other_servers(scene, folder);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
    }
    return scene;
}

Scene parse_scene(std::string_view text, const std::string& name, const Path& folder) {
    const TomlSource source{name};
    toml::table table = parse_toml(with_plain_scene_spaces(text), source);
    for (auto entry = table.begin(); entry != table.end(); ++entry) {
        if (lower_case(entry->first.str()) != "version") continue;
        const Index version =
            entry->second.value_or(parse_integer(entry->second.value_or(std::string_view())).value_or(0));
        if (version > scene_version) {
            throw source.error(entry->second.source(),
                               fmt::format("this is a version {} scene, and this Blockscope reads up to version {}.",
                                           version, scene_version));
        }
        if (version < 1) throw source.error(entry->second.source(), "version must be a whole number from 1.");
        table.erase(entry);
        break;
    }

    return with_paths_resolved(Scene(changes_from(table, source)), folder);
}

Scene with_paths_resolved(Scene scene, const Path& folder) {
    const auto from_cache = [&](const std::string& name) {
        const bool cached = name.starts_with(cached_model_prefix) && !exists(folder / name);
        return cached ? (hub_settings().cache / name).string() : name;
    };
    scene.set(setting::model.to(scene.has(setting::model) ? from_cache(scene.get(setting::model)) : ""));
    if (is_model_path(scene.get(setting::model)))
        scene.set(setting::model.to((folder / scene.get(setting::model)).string()));
    return scene.get(setting::compare).find(cached_model_prefix) == std::string::npos
               ? scene
               : with_models_renamed(scene, from_cache);
}

Scene with_cache_paths_short(const Scene& scene) {
    const std::string cache = (hub_settings().cache / cached_model_prefix).string();
    if ((scene.get(setting::model) + scene.get(setting::compare)).find(cache) == std::string::npos) return scene;
    return with_models_renamed(scene, [&](const std::string& name) {
        return name.starts_with(cache) ? name.substr(cache.size() - cached_model_prefix.size()) : name;
    });
}

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = next_character(text, at);
        if (character == '"' || character == '\\') quoted += '\\';
        const bool unseen = character < ' ' || character == 0x7F || character == 0xA0;
        quoted += unseen ? fmt::format("\\u{:04X}", static_cast<int>(character)) : to_utf8(character);
    }
    return quoted + '"';
}

std::string settings_toml(const Scene& scene, const Path& folder) {
    std::string text;
    for (const Setting& setting : all_settings()) {
        // The model is always named, since the default one may change between releases.
        if (!scene.has(setting) && setting.key != setting::model.key) continue;
        std::string value = scene.text(setting);
        if (setting.key == setting::model.key && is_model_path(value)) value = portable_path(value, folder);
        const bool number = setting.kind != Setting::Kind::Text && parse_real(value);
        text += fmt::format("{} = {}\n", setting.key, number ? value : toml_string(value));
    }
    return text;
}

std::string scene_text(const Scene& scene, const Path& folder) {
    Scene shared = with_cache_paths_short(scene);
    for (const Setting& setting : all_settings()) {
        if (setting.group == Group::Appearance) shared.set({setting.key, ""});
    }
    return fmt::format("# A Blockscope scene\nversion = {}\n{}", scene_version, settings_toml(shared, folder));
}

void write_scene(const Scene& scene, const Path& path) {
    write_file_atomically(path, scene_text(scene, absolute(path).parent_path()));
}

Scene scene_for_path(const Path& path) {
    const std::string extension = lower_case(path.extension().string());
    const std::array model_files{".json", ".safetensors", ".gguf", ".bin", ".pt", ".pth"};
    const bool model =
        is_folder(path) || std::find(model_files.begin(), model_files.end(), extension) != model_files.end();
    if (!model) return read_scene(path);
    // A scene names the snapshot, so that it keeps its weights when the cache gets a newer one.
    const bool cached = path.filename().string().starts_with(cached_model_prefix);
    return Scene({setting::model.to((cached ? find_model_files(path).config.parent_path() : path).string())});
}

}  // namespace blockscope
