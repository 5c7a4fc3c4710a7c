#include "app/course/answers/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/course/answers/number.h"
#include "app/course/answers/typed_text.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// "kvheads" for "KV heads" and "kv_heads" alike.
std::string squeezed_key(std::string_view text) {
    std::string key = folded_text(text);
    std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return key;
}

struct KeyAhead {
    const Setting* setting = nullptr;
    /// What follows the key and its sign.
    std::string_view rest;
};

/// The longest key or label at the start of the text that is followed by one of `signs`.
KeyAhead key_ahead(std::string_view text, std::string_view signs) {
    static const auto by_name = [] {
        std::map<std::string, const Setting*> table;
        for (const Setting& setting : all_settings()) table.emplace(squeezed_key(setting.key), &setting);
        for (const Setting& setting : all_settings()) table.emplace(squeezed_key(setting.label), &setting);
        return table;
    }();
    constexpr std::size_t longest_key = 48;
    KeyAhead found;
    for (std::size_t end = text.find_first_of(signs, 1); end < longest_key; end = text.find_first_of(signs, end + 1)) {
        const auto entry = by_name.find(squeezed_key(text.substr(0, end)));
        // "loops -= 1" is not "loops = 1".
        if (entry != by_name.end() && !trimmed(text.substr(0, end)).ends_with('-'))
            found = {entry->second, trimmed(text.substr(end + 1))};
    }
    return found;
}

std::string_view past_setting_gap(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view gap : {",", ";", " ", "\t", "\r", "\n", "and ", "--set ", "set "}) {
            if (lower_case(text.substr(0, gap.size())) == gap) text.remove_prefix(gap.size());
        }
    }
    return text;
}

/// Takes a value off the front. Text may hold commas, so it runs to the next key unless it is in quotes.
std::string take_setting_value(std::string_view& text, const Setting& setting) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        std::string value;
        for (std::size_t at = 1; at < text.size(); ++at) {
            // A doubled quote stands for itself.
            if (text[at] == text[0] && (++at == text.size() || text[at] != text[0])) {
                text.remove_prefix(at);
                return value;
            }
            value += text[at];
        }
        throw InputError(fmt::format("The value of {} has no closing quote.", setting.key));
    }
    std::size_t end = text.find_first_of(",; \n");
    for (; end < text.size(); end = text.find_first_of(",; \n", end + 1)) {
        const bool in_number = text[end] == ',' && end + 1 < text.size() && is_ascii_digit(text[end + 1]);
        const bool closes = (text[end] != ' ' && !in_number) || text.substr(end).starts_with(" and ");
        if (closes && setting.kind != Setting::Kind::Text) break;
        if (key_ahead(past_setting_gap(text.substr(end, 80)), "=:").setting != nullptr) break;
    }
    std::string value(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(end, text.size()));
    if (value.empty()) throw InputError(fmt::format("{} has no value.", setting.key));
    return value;
}

/// "heads=4 heads" and "window=4 tokens" say nothing new, but "heads=4 layers" does.
Asked asked_by_setting(const Setting& setting) {
    Asked asked;
    for (const std::string_view word : split(setting.key, "_")) asked.counts.push_back(noun_of(word));
    if (setting.key.ends_with("width")) asked.counts = {"column", "number", "value"};
    if (is_among(setting.key, {setting::window.key, setting::generate.key}) || setting.key.ends_with("context"))
        asked.counts = {"token"};
    if (setting.key.ends_with("heads")) asked.per = {"layer"};
    if (setting.key == setting::head_width.key) asked.per = {"head"};
    return asked;
}

std::string stored_value(const Setting& setting, const std::string& typed) {
    if (typed.empty() || setting.kind == Setting::Kind::Text) return typed.empty() ? "" : setting.canonical(typed);
    const std::string plain = plain_answer(typed);
    if (setting.kind == Setting::Kind::Choice) return setting.canonical(with_replaced(plain, " ", "-"));
    // A seed may have more digits than a double keeps.
    if (parse_integer(plain)) return setting.canonical(plain);
    const Reading<TypedNumber> number =
        read_number(plain, {.integer = setting.kind == Setting::Kind::Integer, .asked = asked_by_setting(setting)});
    if (!number.value) throw InputError(fmt::format("{}: {}", setting.key, number.problem));
    return setting.canonical(fmt::format("{}", number.value->value));
}

Changes typed_changes(std::string_view typed) {
    check_answer_length(typed);
    std::string text;
    for (std::size_t at = 0; at < typed.size();) {
        const char32_t character = next_character(typed, at);
        const bool mark = std::u32string_view(U"＝：，；“”\u00A0\u3000").find(character) != std::u32string_view::npos;
        const std::string plain = mark ? folded_text(to_utf8(character)) : to_utf8(character);
        text += plain.empty() ? " " : plain;
    }

    Changes changes;
    for (std::string_view rest = past_setting_gap(text); !rest.empty() && rest != "."; rest = past_setting_gap(rest)) {
        KeyAhead key = key_ahead(rest, "=:");
        if (key.setting == nullptr) {
            key = key_ahead(rest, " ");
            if (key.rest.starts_with("to ")) key.rest = trimmed(key.rest.substr(3));
        }
        if (key.setting == nullptr) {
            const Setting& named = setting_named(folded_text(rest.substr(0, rest.find_first_of("=:,; "))));
            throw InputError(fmt::format("{0} has no value. Type {0}=VALUE.", named.key));
        }
        rest = key.rest;
        if (std::ranges::count(changes, key.setting->key, &Change::key) > 0) {
            throw InputError(fmt::format("{} is given twice.", key.setting->key));
        }
        changes.push_back({key.setting->key, stored_value(*key.setting, take_setting_value(rest, *key.setting))});
    }
    if (changes.empty()) throw InputError("Type each setting as key=value, with commas between.");
    return changes;
}

}  // namespace

Reading<Changes> read_changes(std::string_view typed) {
    return reading_or_problem([&]() -> Reading<Changes> {
        const Changes changes = typed_changes(typed);
        return {changes, changes_answer_text(changes)};
    });
}

std::string changes_answer_text(const Changes& changes) {
    std::vector<std::string> pieces;
    for (const Change& change : changes) {
        const bool plain = !change.value.empty() && change.value.find_first_of(" \t\n;=:\"'") == std::string::npos;
        pieces.push_back(change.key + "=" +
                         (plain ? change.value : '"' + with_replaced(change.value, "\"", "\"\"") + '"'));
    }
    return joined(pieces, ", ");
}

}  // namespace blockscope
