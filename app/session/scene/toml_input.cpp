#include "app/session/scene/toml_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "app/platform/path.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Where the string or comment that opens at `at` ends; `at` itself if none opens there.
std::size_t past_toml_text(std::string_view text, std::size_t at) {
    if (text[at] == '#') return std::min(text.find('\n', at), text.size());
    if (text[at] != '"' && text[at] != '\'') return at;
    const std::string_view quotes = text.substr(at, text.substr(at).starts_with(std::string(3, text[at])) ? 3 : 1);
    for (at += quotes.size(); at < text.size(); ++at) {
        if (text.substr(at).starts_with(quotes)) {
            // A long string may end in quotes of its own.
            return quotes.size() == 1 ? at + 1 : std::min(text.find_first_not_of(quotes[0], at), text.size());
        }
        if (text[at] == '\\' && quotes[0] == '"') ++at;
    }
    return text.size();
}

/// The parser recurses once per bracket and per dot of a key, so depth is measured before it runs.
void refuse_deep_toml(std::string_view text, const TomlSource& source) {
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); at = std::max(at + 1, past_toml_text(text, at))) {
        const char letter = text[at];
        if (letter == '[' || letter == '{') ++brackets;
        if (letter == ']' || letter == '}') --brackets;
        if (letter == '.') ++dots;
        if (letter == '\n' || letter == ',' || letter == '=') dots = 0;
        if (brackets + dots <= limits::nesting) continue;
        const auto line = static_cast<toml::source_index>(1 + std::count(text.data(), text.data() + at, '\n'));
        throw source.error({{line, 1}},
                           fmt::format("nesting {} deep is over the limit of {}.", brackets + dots, limits::nesting));
    }
}

/// Text from a message or a web page brings Markdown fences and no-break spaces with it. Those in strings stay.
std::string without_pasting_marks(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    std::string plain;
    for (std::size_t at = 0; at < text.size();) {
        if ((at == 0 || text[at - 1] == '\n') && text.substr(at).starts_with("```")) {
            at = std::min(text.find('\n', at), text.size());
            continue;
        }
        const bool no_break = text.substr(at).starts_with(no_break_space);
        const std::size_t end = no_break ? at + no_break_space.size() : std::max(at + 1, past_toml_text(text, at));
        plain += no_break ? " " : text.substr(at, end - at);
        at = end;
    }
    return plain;
}

std::string_view likely_cause(std::string_view line) {
    for (const std::string_view quote : {"“", "”", "‘", "’"}) {
        if (line.find(quote) != std::string_view::npos) return " The line has curly quotes: use straight ones (\").";
    }
    if (line.find('\\') != std::string_view::npos) return " Put a path with backslashes in single quotes.";
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return " Each line reads key = value.";
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (!value.empty() && std::isalpha(static_cast<unsigned char>(value[0])) != 0)
        return " Put words in quotes: key = \"word\".";
    return "";
}

std::string_view list_separator(const Setting& setting) {
    constexpr std::array with_semicolons{setting::edits.key, setting::gains.key, setting::compare.key,
                                         setting::cost_set.key};
    return std::ranges::count(with_semicolons, setting.key) > 0 ? ";" : ",";
}

std::string toml_value_text(const toml::node& node, std::string_view separator) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "on" : "off";
    if (!node.is_array()) throw InputError("A setting takes a word, a number or a list of them.");
    std::vector<std::string> items;
    for (const toml::node& item : *node.as_array()) items.push_back(toml_value_text(item, separator));
    return joined(items, separator);
}

}  // namespace

InputError TomlSource::error(const toml::source_region& region, std::string_view message,
                             std::vector<Fix> fixes) const {
    return InputError(fmt::format("{}, line {}: {}", file, first_line + region.begin.line - 1, message),
                      std::move(fixes));
}

toml::table parse_toml(std::string_view text, const TomlSource& source) {
    const std::string plain = without_pasting_marks(text);
    refuse_deep_toml(plain, source);
    try {
        return toml::parse(plain);
    } catch (const toml::parse_error& error) {
        std::string_view line = text;
        for (toml::source_index i = 1; i < error.source().begin.line; ++i) line.remove_prefix(line.find('\n') + 1);
        throw source.error(error.source(),
                           fmt::format("{}.{}", error.description(), likely_cause(line.substr(0, line.find('\n')))));
    }
}

std::string path_as_meant(std::string written) {
    if (written.starts_with('/')) return written;
    if (written.find_first_of("\b\f\n\r\t") != std::string::npos) {
        throw InputError(
            "In double quotes, this path's backslash stands for a control character. Write the path with /, or put it "
            "in single quotes.");
    }
    std::replace(written.begin(), written.end(), '\\', '/');
    if (written.size() > 2 && written.substr(1, 2) == ":/" && !Path(written).is_absolute()) {
        throw InputError(
            fmt::format("{} is on a Windows drive. Give the path from this file's folder or, under WSL, as /mnt/{}{}.",
                        written, lower_case(written.substr(0, 1)), written.substr(2)));
    }
    return written;
}

Changes changes_from(const toml::table& table, const TomlSource& source) {
    Changes changes;
    for (const auto& [key, node] : table) {
        try {
            const Setting& setting = setting_named(key.str());
            const auto clashes = [&](const Change& earlier) {
                return earlier.key == setting.key ||
                       (earlier.key == setting::ids.key && setting.key == setting::prompt.key);
            };
            if (std::any_of(changes.begin(), changes.end(), clashes))
                throw InputError(setting.key + " is given twice.");
            std::string value = toml_value_text(node, list_separator(setting));
            if (setting.key == setting::model.key) value = path_as_meant(value);
            changes.push_back({setting.key, value.empty() ? "" : setting.canonical(value)});
        } catch (const InputError& error) {
            throw source.error(node.source(), error.what(), error.fixes());
        }
    }
    return changes;
}

}  // namespace blockscope
