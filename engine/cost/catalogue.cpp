#include "engine/cost/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/formats/families.h"
#include "engine/formats/own_config.h"

namespace blockscope {
namespace {

constexpr Index catalogue_version = 2;

/// Dates are sorted as text, so they must all have one form.
std::string read_month(const JsonValue& json) {
    std::string date = json.text();
    const bool shaped = date.size() == 7 && date[4] == '-' && parse_integer(date.substr(0, 4));
    if (!shaped || !Range{1, 12}.contains(parse_integer(date.substr(5)).value_or(0))) {
        json.refuse("must be a year and a month, such as \"2025-10\".");
    }
    return date;
}

CatalogueEntry read_catalogue_entry(const JsonValue& json) {
    const JsonValue config = json.at("config");
    CatalogueEntry entry{json.at("name").word(), json.at("title").text(), read_month(json.at("date")),
                         config.has("model_type") ? map_family(config).spec : read_own_config(config).spec};
    try {
        validate(entry.spec);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}, {}: {}", json.file(), entry.name, error.what()));
    }
    for (const JsonValue& source : json.at("sources").items()) {
        entry.sources.push_back({source.at("title").text(), source.at("url").text(), source.at("backs").text()});
    }
    if (entry.sources.empty()) json.at("sources").refuse("must list at least one source.");
    if (json.has("unbacked")) entry.unbacked = json.at("unbacked").text();
    if (json.has("note")) entry.note = json.at("note").text();
    if (json.has("omits")) {
        for (const JsonValue& item : json.at("omits").items()) entry.omits.push_back(item.text());
    }
    return entry;
}

}  // namespace

Wiring wiring_of(const Spec& spec) {
    if (spec.loops > 1) return Wiring::Looped;
    return spec.block == Block::Serial ? Wiring::Serial : Wiring::Parallel;
}

const CatalogueEntry* Catalogue::find(std::string_view name) const {
    const auto found = std::ranges::find(entries, lower_case(trimmed(name)), &CatalogueEntry::name);
    return found == entries.end() ? nullptr : &*found;
}

const CatalogueEntry& Catalogue::at(std::string_view name) const {
    if (const CatalogueEntry* entry = find(name)) return *entry;
    std::vector<std::string> known(entries.size());
    std::ranges::transform(entries, known.begin(), &CatalogueEntry::name);
    throw InputError(fmt::format("The catalogue has no model \"{}\".{}", name, did_you_mean(name, known)));
}

std::vector<const CatalogueEntry*> Catalogue::filtered(std::optional<Wiring> wiring) const {
    std::vector<const CatalogueEntry*> matching;
    for (const CatalogueEntry& entry : entries) {
        if (!wiring || wiring_of(entry.spec) == *wiring) matching.push_back(&entry);
    }
    return matching;
}

Catalogue parse_catalogue(std::string_view json) {
    const JsonValue root = JsonValue::parse(json, "catalogue.json");
    if (root.at("version").integer() != catalogue_version) {
        root.at("version").refuse(fmt::format("this Blockscope reads version {}.", catalogue_version));
    }
    Catalogue catalogue;
    for (const JsonValue& model : root.at("models").items()) {
        if (catalogue.find(model.at("name").text()) != nullptr) model.at("name").refuse("another model has that name.");
        catalogue.entries.push_back(read_catalogue_entry(model));
    }
    std::ranges::stable_sort(catalogue.entries, std::greater{}, &CatalogueEntry::date);
    return catalogue;
}

}  // namespace blockscope
