#include "engine/cost/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/formats/own_config.h"

namespace blockscope {
namespace {

constexpr Index catalogue_version = 1;

Index catalogue_count(const JsonValue& record, std::string_view key) {
    const JsonValue value = record.at(key);
    if (value.integer() < 0) value.refuse("must be 0 or more.");
    return value.integer();
}

Extras read_extras(const JsonValue& json) {
    Extras extras{json.flag("adapter", false), json.flag("query_key_bias", false)};
    if (json.has("latent")) {
        const JsonValue latent = json.at("latent");
        extras.latent = {catalogue_count(latent, "query_rank"), catalogue_count(latent, "kv_rank"),
                         catalogue_count(latent, "rotary_width")};
    }
    if (json.has("experts")) {
        const JsonValue experts = json.at("experts");
        extras.experts = {catalogue_count(experts, "dense_layers"), catalogue_count(experts, "routed"),
                          catalogue_count(experts, "chosen"), catalogue_count(experts, "shared"),
                          catalogue_count(experts, "ffn_width")};
        if (extras.experts->chosen > extras.experts->routed) experts.at("chosen").refuse("must be at most routed.");
    }
    return extras;
}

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
    CatalogueEntry entry{json.at("name").word(), json.at("title").text(), read_month(json.at("date")),
                         read_own_config(json.at("config")).spec};
    try {
        validate(entry.spec);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}, {}: {}", json.file(), entry.name, error.what()));
    }
    if (json.has("extras")) entry.extras = read_extras(json.at("extras"));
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
