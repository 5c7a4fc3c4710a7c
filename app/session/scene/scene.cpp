#include "app/session/scene/scene.h"

#include <algorithm>

#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {

void Scene::set(const Change& change) {
    const Setting& setting = setting_named(change.key);
    const std::string canonical = change.value.empty() ? "" : setting.canonical(change.value);
    for (const auto& [text, ids] :
         {std::pair(setting::prompt, setting::ids), std::pair(setting::source_prompt, setting::source_ids)}) {
        if (setting.key == text.key) values_.erase(ids.row().key);
        if (setting.key == ids.key) values_.erase(text.row().key);
    }
    if (canonical.empty() || (canonical == setting.fallback && setting.key != setting::model.key)) {
        values_.erase(setting.key);
    } else {
        values_[setting.key] = canonical;
    }
}

void Scene::apply(const Changes& changes) {
    for (const Change& change : changes) set(change);
}

Scene Scene::with(const Changes& changes) const {
    Scene changed = *this;
    changed.apply(changes);
    return changed;
}

const std::string& Scene::text(const Setting& setting) const {
    const auto found = values_.find(setting.key);
    return found != values_.end() ? found->second : setting.fallback;
}

std::string Scene::text_in_use(const Setting& setting, const Setup& setup) const {
    return setting.read ? setting.read(setup) : text(setting);
}

bool same_computation(const Scene& a, const Scene& b) {
    const auto agrees_with = [](const Scene& one, const Scene& other) {
        return std::all_of(one.values().begin(), one.values().end(), [&](const auto& entry) {
            const Setting& setting = setting_named(entry.first);
            return !setting.computes() || other.text(setting) == entry.second;
        });
    };
    return agrees_with(a, b) && agrees_with(b, a);
}

bool is_exploring(const Scene& scene) {
    return scene.is(setting::page, "explore") || scene.is(setting::page, "panels");
}

Changes changes_to_open(const Scene& scene, const std::string& model) {
    Changes changes;
    for (const auto& [key, value] : scene.values()) {
        const Setting& setting = setting_named(key);
        if (key == setting::model_data.key && scene.is(setting::model, model)) continue;
        if (setting.computes() || setting.group == Group::Cursor) changes.push_back({key, ""});
    }
    changes.push_back(setting::model.to(model));
    return changes;
}

}  // namespace blockscope
