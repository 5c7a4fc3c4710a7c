#include "engine/formats/json_value.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {

struct JsonValue::Node {
    std::shared_ptr<const nlohmann::json> document;
    const nlohmann::json& value;
};

namespace {

/// Measured before parsing: the library's own depth callback takes quadratic time on a long object of objects.
Index deepest_nesting(std::string_view text) {
    Index depth = 0;
    Index deepest = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') in_string = !in_string;
        if (in_string && letter == '\\') ++at;
        if (!in_string && (letter == '[' || letter == '{')) deepest = std::max(deepest, ++depth);
        if (!in_string && (letter == ']' || letter == '}')) --depth;
    }
    return deepest;
}

/// What a word processor or a Windows path may have done to the text at or just before this place.
std::string_view likely_json_cause(std::string_view text, std::size_t place) {
    const std::size_t line_end = place < 2 ? std::string_view::npos : text.rfind('\n', place - 2);
    const std::size_t first = line_end == std::string_view::npos ? 0 : line_end + 1;
    constexpr std::size_t longest_character = 3;
    const std::string_view line = text.substr(first, place - first + longest_character);
    const auto has = [&](std::string_view piece) { return line.find(piece) != std::string_view::npos; };
    if (has("“") || has("”") || has("‘") || has("’")) return " The line has curly quotes: use straight ones (\").";
    if (has("\u00a0")) return " The line has a no-break space: retype its spaces.";
    return has("\\") ? " Write a backslash twice, or use / in a path." : "";
}

}  // namespace

JsonValue::JsonValue(std::shared_ptr<const Node> node, std::string file, std::string key)
    : node_(std::move(node)), file_(std::move(file)), key_(std::move(key)) {}

JsonValue JsonValue::parse(std::string_view text, std::string_view file) {
    if (trimmed(text).empty()) throw InputError(fmt::format("{} is empty.", file));
    if (const Index depth = deepest_nesting(text); depth > limits::nesting) {
        throw InputError(
            fmt::format("{} is nested {} deep, over the nesting limit of {}.", file, grouped(depth), limits::nesting));
    }
    try {
        const auto document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
        return {std::make_shared<const Node>(Node{document, *document}), std::string(file), ""};
    } catch (const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        const std::string_view after_code = what.substr(what.find(' ') + 1);
        const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error);
        throw InputError(fmt::format("{} is not valid JSON: {}.{}", file, excerpt(after_code, 200),
                                     syntax != nullptr ? likely_json_cause(text, syntax->byte) : ""));
    }
}

bool JsonValue::mentions(std::string_view key) const {
    if (!node_->value.is_object()) refuse("must be an object, in { }.");
    return node_->value.contains(key);
}

bool JsonValue::has(std::string_view key) const {
    return mentions(key) && !node_->value.find(key)->is_null();
}

JsonValue JsonValue::at(std::string_view key) const {
    std::string path = key_.empty() ? std::string(key) : fmt::format("{}.{}", key_, key);
    if (!mentions(key)) throw InputError(fmt::format("{}: {} is missing.", file_, path));
    return {std::make_shared<const Node>(Node{node_->document, *node_->value.find(key)}), file_, std::move(path)};
}

std::vector<std::string> JsonValue::keys() const {
    if (!node_->value.is_object()) refuse("must be an object, in { }.");
    std::vector<std::string> keys;
    for (const auto& member : node_->value.items()) keys.push_back(member.key());
    return keys;
}

std::vector<JsonValue> JsonValue::items() const {
    if (!node_->value.is_array()) refuse("must be a list, in [ ].");
    std::vector<JsonValue> items;
    for (const nlohmann::json& item : node_->value) {
        items.push_back({std::make_shared<const Node>(Node{node_->document, item}), file_,
                         fmt::format("{}[{}]", key_, items.size())});
    }
    return items;
}

bool JsonValue::is_text() const {
    return node_->value.is_string();
}

bool JsonValue::is_list() const {
    return node_->value.is_array();
}

bool JsonValue::is_object() const {
    return node_->value.is_object();
}

Index JsonValue::integer() const {
    const nlohmann::json& value = node_->value;
    if (!value.is_number() || real() != std::floor(real())) refuse("must be a whole number.");
    constexpr std::uint64_t largest = std::numeric_limits<Index>::max();
    if (value.is_number_float() ? std::abs(real()) > 0x1p53
                                : value.is_number_unsigned() && value.get<std::uint64_t>() > largest) {
        refuse("that is too large to count exactly.");
    }
    return value.get<Index>();
}

double JsonValue::real() const {
    if (!node_->value.is_number()) refuse("must be a number.");
    return node_->value.get<double>();
}

bool JsonValue::flag() const {
    if (!node_->value.is_boolean()) refuse("must be true or false.");
    return node_->value.get<bool>();
}

std::string JsonValue::text() const {
    if (!node_->value.is_string()) refuse("must be text, in quotes.");
    return node_->value.get<std::string>();
}

std::string JsonValue::word() const {
    return lower_case(trimmed(text()));
}

std::string JsonValue::statement() const {
    return fmt::format("{} is {}", key_.empty() ? "the content" : key_, excerpt(node_->value.dump(), 80));
}

void JsonValue::refuse(std::string_view objection) const {
    throw InputError(fmt::format("{}: {}, but {}", file_, statement(), objection));
}

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace blockscope
