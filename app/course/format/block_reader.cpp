#include "app/course/format/block_reader.h"

#include <fmt/core.h>

#include "app/session/settings/model_settings.h"
#include "app/session/settings/settings.h"

namespace blockscope {

const toml::node* BlockReader::find(const std::string& key) {
    known_.push_back(key);
    return table_.get(key);
}

Passage BlockReader::passage_at(const toml::node& node, std::string text) const {
    return {std::move(text), source_.file, source_.first_line + std::max<Index>(node.source().begin.line, 1) - 1};
}

Passage BlockReader::scalar(const toml::node& node, std::string_view key) const {
    if (const auto* words = node.as_string()) {
        Passage passage = passage_at(node, words->get());
        // TOML drops the line end that follows opening triple quotes.
        const auto lines = static_cast<Index>(node.source().end.line - node.source().begin.line);
        if (lines > std::count(passage.text.begin(), passage.text.end(), '\n')) ++passage.line;
        return passage;
    }
    if (const auto* integer = node.as_integer()) return passage_at(node, std::to_string(integer->get()));
    if (const auto* real = node.as_floating_point()) return passage_at(node, fmt::format("{}", real->get()));
    if (const auto* on = node.as_boolean()) return passage_at(node, on->get() ? "true" : "false");
    throw source_.error(node.source(), fmt::format("{} takes text in quotes, or a number.", key));
}

Passage BlockReader::text(const std::string& key) {
    const toml::node* node = find(key);
    return node == nullptr ? place() : scalar(*node, key);
}

Passage BlockReader::required(const std::string& key, std::string_view meaning) {
    Passage passage = text(key);
    if (!passage.empty()) return passage;
    for (const auto& [other, node] : table_) {
        const std::string guess = did_you_mean(other.str(), {key});
        if (!guess.empty() && other.str() != key)
            throw source_.error(node.source(), fmt::format("There is no key \"{}\".{}", other.str(), guess));
    }
    throw passage.error(
        fmt::format("This block needs {} = \"…\": {}. Put it above any [table] of the block.", key, meaning));
}

std::vector<Passage> BlockReader::list(const std::string& key) {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_array()) return {scalar(*node, key)};
    std::vector<Passage> items;
    for (const toml::node& item : *node->as_array()) items.push_back(scalar(item, key));
    return items;
}

std::vector<std::string> BlockReader::words(const std::string& key) {
    std::vector<std::string> all;
    for (const Passage& item : list(key)) all.push_back(lower_case(trimmed(item.text)));
    return all;
}

std::optional<double> BlockReader::number(const std::string& key, double min, double max) {
    const Passage typed = text(key);
    if (typed.empty()) return std::nullopt;
    const std::optional<double> value = parse_real(typed.text);
    if (!value || *value < min || *value > max)
        throw typed.error(fmt::format("{} must be a number from {} to {}.", key, min, max));
    return value;
}

bool BlockReader::flag(const std::string& key) {
    const Passage typed = text(key);
    if (!typed.empty() && typed.text != "true" && typed.text != "false") throw not_among(typed, key, {"true", "false"});
    return typed.text == "true";
}

Backdrop::Settings BlockReader::entries(const std::string& key) {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_table())
        throw source_.error(node->source(), fmt::format("{0} takes a table: {0} = {{ name = value }}.", key));
    BlockReader inner(*node->as_table(), source_);
    Backdrop::Settings all;
    for (const auto& [name, value] : *node->as_table()) {
        std::vector<std::string> items;
        for (const Passage& item : inner.list(std::string(name.str()))) items.push_back(item.text);
        all.emplace_back(name.str(), passage_at(value, joined(items, name.str() == setting::edits.key ? ";" : ",")));
    }
    return all;
}

Backdrop::Settings BlockReader::settings(const std::string& key) {
    Backdrop::Settings all = entries(key);
    for (auto& entry : all) {
        Passage& value = entry.second;
        value.blame([&] {
            const Setting& setting = setting_named(entry.first);
            entry.first = setting.key;
            if (!value.empty() && value.text.find("{{") == std::string::npos)
                value.text = setting.canonical(value.text);
        });
    }
    return all;
}

std::vector<BlockReader> BlockReader::tables(const std::string& key) {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_array_of_tables())
        throw source_.error(node->source(),
                            fmt::format("Write each {0} under a line [[{0}]], with double brackets.", key));
    std::vector<BlockReader> readers;
    for (const toml::node& item : *node->as_array()) readers.emplace_back(*item.as_table(), source_);
    return readers;
}

InputError BlockReader::not_among(const Passage& word, const std::string& key,
                                  const std::vector<std::string>& choices) {
    return word.error(fmt::format("{} is \"{}\", but must be {}.{}", key, word.text, listed(choices),
                                  did_you_mean(word.text, choices)));
}

void BlockReader::finish(std::string_view what) const {
    for (const auto& [key, node] : table_) {
        if (std::find(known_.begin(), known_.end(), key.str()) != known_.end()) continue;
        const std::string guess = did_you_mean(key.str(), known_);
        throw source_.error(node.source(),
                            fmt::format("There is no key \"{}\" in {}.{}", key.str(), what,
                                        guess.empty() ? " Its keys are " + listed(known_, "and") + "." : guess));
    }
}

}  // namespace blockscope
