#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/session/models/library.h"
#include "engine/cost/catalogue.h"

namespace blockscope {

/// assets/catalogue.json
const Catalogue& built_in_catalogue();

/// The entry that a scene's `model` names; null if there is none, or if a folder has that name and so can be run.
const CatalogueEntry* catalogue_model(const std::string& name);

/// "mini-gpt-j-6b"
std::string miniature_name(const CatalogueEntry& entry);
/// The entry whose miniature has this name, in any letter case; null if there is none.
const CatalogueEntry* miniature_original(std::string_view name);
NamedModel miniature_model(const CatalogueEntry& entry);

/// Every entry's name and every miniature's.
std::vector<std::string> catalogue_names();

/// "serial", "parallel, two norms", "looped × 4"
std::string wiring_label(const Spec& spec);

}  // namespace blockscope
