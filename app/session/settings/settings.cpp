#include "app/session/settings/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string canonical_choice(const Setting& setting, std::string_view typed) {
    std::string word = lower_case(trimmed(typed));
    std::replace(word.begin(), word.end(), '_', '-');
    if (setting.is_switch() && (word == "true" || word == "yes" || word == "1")) return "on";
    if (setting.is_switch() && (word == "false" || word == "no" || word == "0")) return "off";
    if (std::find(setting.choices.begin(), setting.choices.end(), word) != setting.choices.end()) return word;
    throw InputError(fmt::format("{} is \"{}\", but must be {}.{}", setting.key, excerpt(typed, 80),
                                 listed(setting.choices), word.size() > 2 ? did_you_mean(word, setting.choices) : ""));
}

std::string canonical_number(const Setting& setting, std::string_view typed) {
    const bool integer = setting.kind == Setting::Kind::Integer;
    const std::optional<double> number = parse_real(typed);
    const std::optional<Index> exact = parse_integer(typed);
    if (!number || (integer && !exact && *number < unbounded)) {
        throw InputError(fmt::format("{} is \"{}\", but must be a {}.", setting.key, excerpt(typed, 80),
                                     integer ? "whole number in plain digits" : "number"));
    }
    if (*number < setting.min || *number > setting.max || (integer && !exact)) {
        const bool low = *number < setting.min;
        const double bound = low ? setting.min : setting.max;
        if (bound >= unbounded) refuse_overflow();
        throw InputError(
            fmt::format("{} is {}, but must be at {} {}.", setting.key, trimmed(typed), low ? "least" : "most", bound),
            {{setting.key, fmt::format("{}", bound)}});
    }
    return integer ? std::to_string(exact.value_or(0)) : fmt::format("{}", *number);
}

}  // namespace

std::string_view title_of(Group group) {
    constexpr std::array<std::string_view, 11> titles{
        "Model and prompt",         "Wiring",   "Shape",         "Parts",
        "How the work is arranged", "Decoding", "Interventions", "Learning",
        "Cursor and selection",     "Panels",   "Appearance"};
    return titles.at(static_cast<std::size_t>(group));
}

std::string Setting::canonical(std::string_view typed) const {
    if (kind == Kind::Choice) return canonical_choice(*this, typed);
    if (kind != Kind::Text) return canonical_number(*this, typed);
    // Spaces are tokens to a model that reads characters.
    return std::string(key == setting::prompt.key || key == setting::source_prompt.key ? typed : trimmed(typed));
}

const Setting& setting_named(std::string_view key) {
    // A frame asks for hundreds of settings.
    static const auto by_key = [] {
        std::unordered_map<std::string_view, const Setting*> index;
        for (const Setting& setting : all_settings()) index.emplace(setting.key, &setting);
        return index;
    }();
    if (const auto exact = by_key.find(key); exact != by_key.end()) return *exact->second;
    std::string plain = lower_case(trimmed(key));
    std::replace(plain.begin(), plain.end(), '-', '_');
    if (const auto alike = by_key.find(plain); alike != by_key.end()) return *alike->second;
    std::vector<std::string> keys;
    for (const Setting& setting : all_settings()) keys.push_back(setting.key);
    throw InputError(fmt::format("There is no setting \"{}\".{}", excerpt(key, 80), did_you_mean(plain, keys)));
}

}  // namespace blockscope
