#include "app/session/scene/scene_link.h"

#include <fmt/core.h>

#include <charconv>
#include <set>

#include "app/platform/environment.h"
#include "app/platform/folders.h"
#include "app/session/hub/cache.h"
#include "app/session/models/library.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string url_encoded(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    std::string encoded;
    for (const char byte : text) {
        encoded += plain.find(byte) != std::string_view::npos
                       ? std::string(1, byte)
                       : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    // Mail and chat programs take a full stop at the end for the sentence's.
    if (encoded.ends_with('.')) encoded.replace(encoded.size() - 1, 1, "%2E");
    return encoded;
}

std::string url_decoded(std::string_view text, std::string_view what) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '%') {
            bytes += text[at] == '+' ? ' ' : text[at];
            continue;
        }
        const std::string_view digits = text.substr(at + 1, 2);
        unsigned char byte = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2)
            throw InputError(fmt::format("In {}, a % lacks its two hexadecimal digits. It may be cut short.", what));
        bytes += static_cast<char>(byte);
        at += 2;
    }
    if (!is_utf8(bytes)) throw InputError(fmt::format("In {}, the text is not UTF-8. It may be cut short.", what));
    return bytes;
}

void refuse_long_link(std::string_view link, std::string_view remedy) {
    if (std::ssize(link) <= max_link_characters) return;
    throw InputError(fmt::format("Its {} are over a link's limit of {}. {}", counted(std::ssize(link), "character"),
                                 grouped(max_link_characters), remedy));
}

bool is_downloaded_name(const std::string& name) {
    return name.starts_with(cached_model_prefix) && name.find("..") == std::string::npos;
}

void refuse_files_in_link(const Scene& scene) {
    const auto refuse = [](std::string_view key, const std::string& name) {
        throw InputError(
            fmt::format("A link cannot name a file or a folder, as {} does with \"{}\".", key, excerpt(name, 80)));
    };
    for (const auto& declared : {setting::course, setting::assignment, setting::train_text, setting::check_file}) {
        if (scene.has(declared)) refuse(declared.key, scene.get(declared));
    }
    std::vector<std::string> names = models_named(scene);
    if (scene.has(setting::cost_model)) names.push_back(scene.get(setting::cost_model));
    for (const std::string& name : names) {
        if (Library::is_built_in(name) || is_carried_name(name) || is_downloaded_name(name)) continue;
        if (name.find_first_of("/\\") != std::string::npos) refuse("the model", name);
        throw InputError(
            fmt::format("There is no built-in model \"{}\", and a link cannot name a folder.", excerpt(name, 80)));
    }
}

void require_downloads(const Scene& scene) {
    for (const std::string& name : models_named(scene)) {
        if (!is_downloaded_name(name) || exists(hub_settings().cache / name)) continue;
        throw InputError(
            fmt::format("It needs {}, which is not downloaded. Get it with “Open a model…” in the File menu, "
                        "then open the link again.",
                        title_of_model_path(name)));
    }
}

}  // namespace

std::string page_address() {
    return environment_variable("BLOCKSCOPE_PAGE").value_or("blockscope.html");
}

std::string scene_link(const Scene& scene, std::string_view address) try {
    Scene shared = with_cache_paths_short(scene).with(
        {setting::assignment.reset(), setting::train_text.reset(), setting::check_file.reset()});
    if (!shared.is(setting::page, "lessons"))
        shared.apply({setting::course.reset(), setting::lesson.reset(), setting::lesson_step.reset(),
                      setting::glossary.reset()});
    refuse_files_in_link(shared);
    std::vector<std::string> pairs;
    for (const Setting& setting : all_settings()) {
        // As in a scene's file, the model is always named, and the appearance is the reader's own.
        if (setting.key == setting::model.key || (shared.has(setting) && setting.group != Group::Appearance))
            pairs.push_back(fmt::format("{}={}", setting.key, url_encoded(shared.text(setting))));
    }
    std::string link = fmt::format("{}#{}", address, joined(pairs, "&"));
    refuse_long_link(link, "");
    return link;
} catch (const InputError& error) {
    throw InputError(fmt::format("This scene cannot be a link. {} Save it as a file instead.", trimmed(error.what())));
}

bool is_scene_link(std::string_view text) {
    text = trimmed(text);
    const std::size_t fragment = text.find('#');
    if (fragment == std::string_view::npos || text.find('\n') != std::string_view::npos) return false;
    // A line of a scene's file may have a comment too.
    const std::string_view address = text.substr(0, fragment);
    const bool has_address =
        address.find("://") < address.find_first_of("=\"'") || address.find_first_of("= ") == std::string_view::npos;
    return has_address && text.find('=', fragment) < text.find(' ', fragment);
}

Scene scene_of_link(std::string_view link) try {
    refuse_long_link(link, "Ask for the scene as a file.");
    link = trimmed(link);
    Scene scene;
    std::set<std::string> keys;
    for (const std::string_view pair : split(link.substr(link.find('#') + 1), "&")) {
        const std::size_t equals = pair.find('=');
        const std::string key = url_decoded(pair.substr(0, std::min<std::size_t>(equals, 80)), "a setting's name");
        if (equals == std::string_view::npos) throw InputError(fmt::format("\"{}\" has no = and no value.", key));
        const std::string value = url_decoded(pair.substr(equals + 1), key);
        if (lower_case(key) == "version") {
            const Index version = parse_integer(value).value_or(0);
            if (version >= 1 && version <= scene_version) continue;
            throw InputError(fmt::format("This Blockscope reads links up to version {}.", scene_version));
        }
        if (!keys.insert(setting_named(key).key).second) throw InputError(fmt::format("It gives {} twice.", key));
        scene.set({key, value});
    }
    if (scene.has(setting::lesson) && !keys.contains(std::string(setting::page.key)))
        scene.set(setting::page.to("lessons"));
    refuse_files_in_link(scene);
    require_downloads(scene);
    return with_paths_resolved(scene, hub_settings().cache);
} catch (const InputError& error) {
    throw InputError(fmt::format("The link cannot be opened. {}", error.what()));
}

}  // namespace blockscope
