#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// One setting's new value. An empty value puts the setting back to its default.
using Change = Fix;
using Changes = std::vector<Change>;

/// All that the user can change, as the values that differ from the defaults. Undo steps, files, `--set` and every
/// click in a figure are scenes or changes to one. The keys are those of all_settings().
class Scene {
public:
    Scene() = default;
    explicit Scene(const Changes& changes) { apply(changes); }

    /// Throws an InputError for an unknown key or a value that the setting cannot take. `prompt` and `ids` replace each
    /// other.
    void set(std::string_view key, std::string_view value);
    void apply(const Changes& changes);
    Scene with(const Changes& changes) const;

    bool has(std::string_view key) const { return values_.contains(key); }
    /// The value, or else the setting's fixed default. Defaults that come from the model are in the Setup.
    const std::string& text(std::string_view key) const;
    Index integer(std::string_view key) const;
    double real(std::string_view key) const;
    bool is(std::string_view key, std::string_view value) const { return text(key) == value; }
    bool flag(std::string_view key) const { return is(key, "on"); }

    const std::map<std::string, std::string, std::less<>>& values() const { return values_; }
    bool operator==(const Scene&) const = default;

private:
    std::map<std::string, std::string, std::less<>> values_;
};

/// Whether the two differ only in what is looked at, not in what is computed.
bool same_computation(const Scene& a, const Scene& b);

/// The changes that open another model as it comes: with its own shape and prompt, and nothing muted or edited.
Changes changes_to_open(const Scene& scene, const std::string& model);

}  // namespace blockscope
