#include "app/session/scene/scene.h"

#include <algorithm>

#include "app/session/settings/settings.h"
#include "engine/base/text.h"

namespace blockscope {

void Scene::set(std::string_view key, std::string_view value) {
    const Setting& setting = setting_named(key);
    const std::string canonical = value.empty() ? "" : setting.canonical(value);
    if (setting.key == "prompt") values_.erase("ids");
    if (setting.key == "ids") values_.erase("prompt");
    if (canonical.empty() || (canonical == setting.fallback && setting.key != "model")) {
        values_.erase(setting.key);
    } else {
        values_[setting.key] = canonical;
    }
}

void Scene::apply(const Changes& changes) {
    for (const Change& change : changes) set(change.key, change.value);
}

Scene Scene::with(const Changes& changes) const {
    Scene changed = *this;
    changed.apply(changes);
    return changed;
}

const std::string& Scene::text(std::string_view key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : setting_named(key).fallback;
}

Index Scene::integer(std::string_view key) const {
    return parse_integer(text(key)).value_or(0);
}

double Scene::real(std::string_view key) const {
    return parse_real(text(key)).value_or(0);
}

bool same_computation(const Scene& a, const Scene& b) {
    const auto agrees_with = [](const Scene& one, const Scene& other) {
        return std::all_of(one.values().begin(), one.values().end(), [&](const auto& entry) {
            return !setting_named(entry.first).computes() || other.text(entry.first) == entry.second;
        });
    };
    return agrees_with(a, b) && agrees_with(b, a);
}

Changes changes_to_open(const Scene& scene, const std::string& model) {
    Changes changes;
    for (const auto& [key, value] : scene.values()) {
        const Setting& setting = setting_named(key);
        if (key == "model_data" && scene.is("model", model)) continue;
        if (setting.computes() || setting.group == Group::Cursor) changes.push_back({key, ""});
    }
    changes.push_back({"model", model});
    return changes;
}

}  // namespace blockscope
