#include "app/session/hub/settings.h"

#include <algorithm>

#include "app/platform/environment.h"
#include "engine/base/text.h"
#include "engine/text/pattern.h"

namespace blockscope {
namespace {

/// As Python expands a path: ~ at its start, then $NAME and ${NAME} where they are set.
std::string expanded_path(std::string path, const Environment& environment) {
    const std::optional<std::string> home = environment(home_variable());
    if (home && (path == "~" || path.starts_with("~/"))) path.replace(0, 1, *home);
    std::string expanded;
    for (const Range range : Pattern(R"(\$([A-Za-z0-9_]+|\{[^}]*\}))").isolate(path)) {
        const std::string part = path.substr(range.first, range.size);
        const std::string name = part.starts_with("${") ? part.substr(2, part.size() - 3) : part.substr(1);
        expanded += part.starts_with('$') ? environment(name).value_or(part) : part;
    }
    return expanded;
}

}  // namespace

HubSettings hub_settings(const Environment& environment) {
    const auto value = [&](const char* name) { return environment(name).value_or(""); };
    const auto folder = [&](const char* name) -> Path { return expanded_path(value(name), environment); };
    const auto is_on = [&](const char* name) {
        const std::string word = lower_case(trimmed(value(name)));
        return word == "1" || word == "on" || word == "yes" || word == "true";
    };

    HubSettings settings;
    // Each overrides those before it.
    if (const auto home = folder(home_variable()); !home.empty()) settings.cache = home / ".cache/huggingface/hub";
    if (const auto caches = folder("XDG_CACHE_HOME"); !caches.empty()) settings.cache = caches / "huggingface/hub";
    if (const auto home = folder("HF_HOME"); !home.empty()) settings.cache = home / "hub";
    for (const char* name : {"HUGGINGFACE_HUB_CACHE", "HF_HUB_CACHE"}) {
        if (const auto cache = folder(name); !cache.empty()) settings.cache = cache;
    }
    // Another user's home is not looked up.
    if (settings.cache.string().starts_with('~')) settings.cache = {};
    settings.uses_links = !is_on("HF_HUB_DISABLE_SYMLINKS");

    settings.endpoint = trimmed(value("HF_ENDPOINT"));
    while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
    if (settings.endpoint.empty()) settings.endpoint = "https://huggingface.co";

    // The last asks for the hub's test server, where other models have these names.
    const char* offline = value("HF_HUB_OFFLINE").empty() ? "TRANSFORMERS_OFFLINE" : "HF_HUB_OFFLINE";
    for (const char* name : {offline, "HUGGINGFACE_CO_STAGING"}) {
        if (is_on(name) && settings.forbidden_by.empty()) settings.forbidden_by = name;
    }

    for (const char* name : {"HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"}) {
        constexpr Index hour = 3600;
        const Index seconds = std::min(parse_integer(value(name)).value_or(0), hour);
        settings.http.silent_seconds = std::max(settings.http.silent_seconds, seconds);
    }
    settings.http.certificate_file = value("SSL_CERT_FILE");
    settings.http.certificate_folder = value("SSL_CERT_DIR");
    return settings;
}

}  // namespace blockscope
