#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/spec.h"

namespace blockscope {

struct CatalogueSource {
    std::string title;
    std::string url;
    /// Which of the entry's facts it states.
    std::string backs;
};

/// A real model's shape, without its weights.
struct CatalogueEntry {
    /// As it is typed: "ouro-2.6b".
    std::string name;
    std::string title;
    /// Of its release or its paper, as the sources say: "2025-10".
    std::string date;
    Spec spec;
    std::vector<CatalogueSource> sources;
    /// What none of the sources states. This and the next may be empty.
    std::string unbacked;
    std::string note;
    /// What the real model does that its spec does not.
    std::vector<std::string> omits;
};

/// A looped model is filed as looped, whatever its block.
enum class Wiring { Serial, Parallel, Looped };
constexpr std::array<std::string_view, 3> names(Wiring /*tag*/) {
    return {"serial", "parallel", "looped"};
}
Wiring wiring_of(const Spec& spec);

struct Catalogue {
    /// Newest first.
    std::vector<CatalogueEntry> entries;

    /// In any letter case; null if there is none.
    const CatalogueEntry* find(std::string_view name) const;
    /// Throws an InputError that suggests a name if there is none.
    const CatalogueEntry& at(std::string_view name) const;
    /// Those with this wiring, or all.
    std::vector<const CatalogueEntry*> filtered(std::optional<Wiring> wiring) const;
};

/// Reads the text of assets/catalogue.json.
Catalogue parse_catalogue(std::string_view json);

}  // namespace blockscope
