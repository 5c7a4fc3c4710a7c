#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// A value in a user's JSON file. It knows its place, so every complaint is an InputError that names file and key.
class JsonValue {
public:
    /// Refuses bad syntax, with the line, and nesting past limits::nesting.
    static JsonValue parse(std::string_view text, std::string_view file);

    /// The key is there, even if null.
    bool mentions(std::string_view key) const;
    /// The key is there and is not null.
    bool has(std::string_view key) const;
    JsonValue at(std::string_view key) const;
    std::vector<std::string> keys() const;
    std::vector<JsonValue> items() const;

    bool is_text() const;
    bool is_list() const;
    bool is_object() const;
    Index integer() const;
    double real() const;
    bool flag() const;
    std::string text() const;
    /// Text that names one of a few choices: trimmed, in lower case.
    std::string word() const;

    // A member's value, or `fallback` where it is absent or null.
    Index integer(std::string_view key, Index fallback) const { return has(key) ? at(key).integer() : fallback; }
    double real(std::string_view key, double fallback) const { return has(key) ? at(key).real() : fallback; }
    bool flag(std::string_view key, bool fallback) const { return has(key) ? at(key).flag() : fallback; }
    std::string word(std::string_view key, std::string_view fallback) const {
        return has(key) ? at(key).word() : std::string(fallback);
    }

    const std::string& file() const { return file_; }
    /// The path from the top of the file: "rope_scaling.type".
    const std::string& key() const { return key_; }
    /// "KEY is VALUE"
    std::string statement() const;
    /// Throws "FILE: KEY is VALUE, but `objection`".
    [[noreturn]] void refuse(std::string_view objection) const;

private:
    struct Node;
    JsonValue(std::shared_ptr<const Node> node, std::string file, std::string key);

    std::shared_ptr<const Node> node_;
    std::string file_;
    std::string key_;
};

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace blockscope
