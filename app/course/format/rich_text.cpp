#include "app/course/format/rich_text.h"

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Takes what a _ or ^ applies to off `rest`: a {group}, a run of letters and digits, or one character.
std::string_view take_script(std::string_view& rest) {
    const bool group = rest.starts_with('{');
    if (group) rest.remove_prefix(1);
    std::size_t end = 0;
    while (end < rest.size() && (group ? rest[end] != '}' : std::isalnum(static_cast<unsigned char>(rest[end])) != 0))
        ++end;
    if (end == 0 && !group) next_character(rest, end);
    const std::string_view script = rest.substr(0, end);
    rest.remove_prefix(std::min(rest.size(), end + (group ? 1 : 0)));
    return script;
}

std::size_t characters_in(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < text.size(); next_character(text, at)) ++count;
    return count;
}

std::string plain_table(const TextBlock& table) {
    std::vector<std::size_t> widths(table.columns);
    for (std::size_t i = 0; i < table.lines.size(); ++i)
        widths[i % table.columns] = std::max(widths[i % table.columns], characters_in(plain_text(table.lines[i])));
    std::string text;
    for (std::size_t i = 0; i < table.lines.size(); ++i) {
        const std::string cell = plain_text(table.lines[i]);
        if (i > 0 && i % table.columns == 0) text += '\n';
        text += std::string(2 + widths[i % table.columns] - characters_in(cell), ' ') + cell;
    }
    return text;
}

}  // namespace

RichText as_paragraph(const std::string& sentence) {
    return {{TextBlock::Kind::Paragraph, {TextLine{{sentence}}}}};
}

TextLine parse_formula(std::string_view formula) {
    TextLine runs;
    std::string term;
    const auto add = [&](std::string_view text, TextRun::Script script) {
        if (runs.empty() || runs.back().script != script || runs.back().term != term)
            runs.push_back({.formula = true, .script = script, .term = term});
        runs.back().text += text;
    };
    while (!formula.empty()) {
        const char letter = formula[0];
        if (const std::size_t close = formula.starts_with("[[") ? formula.find("]]") : std::string_view::npos;
            close != std::string_view::npos) {
            const std::size_t bar = formula.find('|');
            term = formula.substr(2, std::min(bar, close) - 2);
            formula.remove_prefix(bar < close ? bar + 1 : 2);
        } else if (!term.empty() && formula.starts_with("]]")) {
            term.clear();
            formula.remove_prefix(2);
        } else if ((letter == '_' || letter == '^') && formula.size() > 1) {
            formula.remove_prefix(1);
            add(take_script(formula), letter == '_' ? TextRun::Script::Sub : TextRun::Script::Super);
        } else {
            if (letter == '\\' && formula.size() > 1) formula.remove_prefix(1);
            add(letter == '*' ? "·" : letter == '\'' ? "′" : formula.substr(0, 1), TextRun::Script::None);
            formula.remove_prefix(1);
        }
    }
    return runs;
}

std::string plain_text(const TextLine& line) {
    std::string text;
    for (const TextRun& run : line) {
        if (run.script != TextRun::Script::None) text += run.script == TextRun::Script::Sub ? '_' : '^';
        const bool bracketed =
            run.script != TextRun::Script::None && run.text.find_first_of(" +/−-") != std::string::npos;
        text += bracketed ? "(" + run.text + ")" : run.text;
    }
    return text;
}

std::string plain_text(const RichText& text) {
    std::string all;
    bool after_item = false;
    for (const TextBlock& block : text) {
        const bool item = block.kind == TextBlock::Kind::Item;
        if (!all.empty()) all += item && after_item ? "\n" : "\n\n";
        after_item = item;
        if (block.kind == TextBlock::Kind::Table) {
            all += plain_table(block);
            continue;
        }
        const bool set_off = block.kind == TextBlock::Kind::Formula || block.kind == TextBlock::Kind::Listing;
        std::vector<std::string> lines;
        for (const TextLine& line : block.lines)
            lines.push_back((set_off ? "    " : item ? block.marker + " " : "") + plain_text(line));
        all += joined(lines, "\n");
    }
    return all;
}

}  // namespace blockscope
