#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/session/settings/declared.h"

namespace blockscope {

/// All that the user can change, as the values that differ from the defaults. Undo steps, files, `--set` and every
/// click in a figure are scenes or changes to one. The keys are those of all_settings().
class Scene {
public:
    Scene() = default;
    explicit Scene(const Changes& changes) { apply(changes); }

    /// Throws an InputError for an unknown key or a value that the setting cannot take. `prompt` and `ids` replace each
    /// other, as do `source_prompt` and `source_ids`.
    void set(const Change& change);
    void apply(const Changes& changes);
    Scene with(const Changes& changes) const;

    /// Whether it differs from its default.
    bool has(const Setting& setting) const { return values_.contains(setting.key); }
    /// The value as a file has it, or else the setting's fixed default. Defaults that come from the model are in the
    /// Setup.
    const std::string& text(const Setting& setting) const;
    /// As `setup` has it, if the setting reaches the engine. That includes what the model decides.
    std::string text_in_use(const Setting& setting, const Setup& setup) const;

    template <class Value>
    decltype(auto) get(const Declared<Value>& setting) const {
        const std::string& stored = text(setting);
        if constexpr (std::is_same_v<Value, std::string_view>) {
            return stored;
        } else {
            return stored.empty() ? Value{} : Value{setting_value<typename Declared<Value>::Plain>(stored)};
        }
    }
    template <class Value>
    bool is(const Declared<Value>& setting, std::type_identity_t<Value> value) const {
        return get(setting) == value;
    }

    const std::map<std::string, std::string, std::less<>>& values() const { return values_; }
    bool operator==(const Scene&) const = default;

private:
    std::map<std::string, std::string, std::less<>> values_;
};

/// Whether the two differ only in what is looked at, not in what is computed.
bool same_computation(const Scene& a, const Scene& b);

/// Whether its page is one of the two that step through the model.
bool is_exploring(const Scene& scene);

/// The changes that open another model as it comes: with its own shape and prompt, and nothing muted or edited.
Changes changes_to_open(const Scene& scene, const std::string& model);

}  // namespace blockscope
