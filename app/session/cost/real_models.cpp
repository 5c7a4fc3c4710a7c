#include "app/session/cost/real_models.h"

#include <fmt/core.h>

#include "app/platform/assets.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"
#include "engine/cost/miniature.h"

namespace blockscope {
namespace {

constexpr std::string_view miniature_prefix = "mini-";

}  // namespace

const Catalogue& built_in_catalogue() {
    static const Catalogue catalogue = parse_catalogue(find_asset(bundled_assets(), "catalogue.json"));
    return catalogue;
}

const CatalogueEntry* catalogue_model(const std::string& name) {
    if (exists(Path(name) / "config.json")) return nullptr;
    return built_in_catalogue().find(name);
}

std::string miniature_name(const CatalogueEntry& entry) {
    return std::string(miniature_prefix) + entry.name;
}

const CatalogueEntry* miniature_original(std::string_view name) {
    if (!lower_case(name).starts_with(miniature_prefix)) return nullptr;
    return built_in_catalogue().find(name.substr(miniature_prefix.size()));
}

NamedModel miniature_model(const CatalogueEntry& entry) {
    const Miniature small = miniature(entry);
    NamedModel named = describe_model(miniature_name(entry), Model{small.spec});
    named.title = "Miniature of " + entry.title;
    named.shelf = "Miniatures";
    named.description =
        fmt::format("A tiny model wired as {} is. It leaves out:\n• {}", entry.title, joined(small.leaves_out, "\n• "));
    named.origin = NamedModel::Origin::Untrained;
    return named;
}

std::vector<std::string> catalogue_names() {
    std::vector<std::string> all;
    for (const CatalogueEntry& entry : built_in_catalogue().entries) {
        all.push_back(entry.name);
        all.push_back(miniature_name(entry));
    }
    return all;
}

std::string wiring_label(const Spec& spec) {
    std::string block =
        spec.block == Block::ParallelTwoNorms ? "parallel, two norms" : std::string(name_of(spec.block));
    if (spec.loops == 1) return block;
    return fmt::format("{}looped × {}", spec.block == Block::Serial ? "" : block + ", ", spec.loops);
}

}  // namespace blockscope
