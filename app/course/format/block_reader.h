#pragma once

#include "app/course/format/lesson.h"
#include "app/session/scene/toml_input.h"
#include "engine/base/text.h"

namespace blockscope {

/// Reads the keys of one TOML table, remembering which were asked for so that any other can be refused.
class BlockReader {
public:
    /// The table must outlive the reader.
    BlockReader(const toml::table& table, TomlSource source) : table_(table), source_(std::move(source)) {}

    Passage place() const { return passage_at(table_, ""); }
    bool has(const std::string& key) const { return table_.contains(key); }

    /// Text, or a number or a switch as its text. Empty if the key is missing.
    Passage text(const std::string& key);
    Passage required(const std::string& key, std::string_view meaning);
    /// A list, or a single item.
    std::vector<Passage> list(const std::string& key);
    std::vector<std::string> words(const std::string& key);
    std::optional<double> number(const std::string& key, double min, double max);
    bool flag(const std::string& key);
    /// A table's entries. A list among them is its items with commas between.
    Backdrop::Settings entries(const std::string& key);
    /// The same, checked against the table of settings.
    Backdrop::Settings settings(const std::string& key);
    /// The tables of [[key]].
    std::vector<BlockReader> tables(const std::string& key);

    template <class Enum>
    Enum choice(const std::string& key, Enum fallback) {
        const Passage word = text(key);
        if (word.empty()) return fallback;
        if (const std::optional<Enum> value = from_name<Enum>(lower_case(word.text))) return *value;
        const auto all = names(Enum{});
        throw not_among(word, key, {all.begin(), all.end()});
    }
    static InputError not_among(const Passage& word, const std::string& key, const std::vector<std::string>& choices);

    /// Throws if the table has a key that was not asked for. `what` is "a step".
    void finish(std::string_view what) const;

private:
    const toml::node* find(const std::string& key);
    Passage passage_at(const toml::node& node, std::string text) const;
    Passage scalar(const toml::node& node, std::string_view key) const;

    const toml::table& table_;
    TomlSource source_;
    std::vector<std::string> known_;
};

}  // namespace blockscope
