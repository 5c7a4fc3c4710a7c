#include "app/course/worksheet/html_text.h"

#include <fmt/core.h>

#include "app/draw/export/svg.h"

namespace blockscope {
namespace {

/// A letter that stands alone is a variable, and slants. Words such as softmax stay upright.
std::string formula_html(std::string_view text) {
    const auto is_letter = [&](std::size_t at) {
        return at < text.size() && ((text[at] >= 'a' && text[at] <= 'z') || (text[at] >= 'A' && text[at] <= 'Z'));
    };
    const auto is_in_word = [&](std::size_t at) {
        constexpr unsigned char accented_lead = 0xC3;
        return is_letter(at) || (at + 1 < text.size() && static_cast<unsigned char>(text[at]) == accented_lead &&
                                 text.substr(at, 2) != "×" && text.substr(at, 2) != "÷");
    };
    std::string html;
    std::size_t done = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!is_letter(at) || is_in_word(at + 1) || (at > 0 && is_letter(at - 1)) ||
            (at > 1 && !is_letter(at - 2) && is_in_word(at - 2)))
            continue;
        html += escape_markup(text.substr(done, at - done)) + "<i>" + text[at] + "</i>";
        done = at + 1;
    }
    return html + escape_markup(text.substr(done));
}

std::string run_html(const TextRun& run) {
    std::string html = run.formula ? formula_html(run.text) : escape_markup(run.text);
    const auto wrap = [&](std::string_view tag) { html = fmt::format("<{0}>{1}</{0}>", tag, html); };
    if (run.script != TextRun::Script::None) wrap(run.script == TextRun::Script::Sub ? "sub" : "sup");
    if (run.code) wrap("code");
    if (run.strong) wrap("b");
    return html;
}

std::string table_html(const TextBlock& table) {
    std::string html = "<table>";
    for (std::size_t i = 0; i < table.lines.size(); ++i) {
        html += fmt::format("{0}<{1}>{2}</{1}>", i % table.columns == 0 ? "<tr>" : "", i < table.columns ? "th" : "td",
                            line_html(table.lines[i]));
    }
    return html + "</table>";
}

std::string block_html(const TextBlock& block) {
    if (block.kind == TextBlock::Kind::Table) return table_html(block);
    std::string lines;
    for (const TextLine& line : block.lines) lines += (&line == block.lines.data() ? "" : "\n") + line_html(line);
    switch (block.kind) {
        case TextBlock::Kind::Heading: return "<h4>" + lines + "</h4>";
        case TextBlock::Kind::Quote: return "<blockquote>" + lines + "</blockquote>";
        case TextBlock::Kind::Formula: return R"(<div class="formula">)" + lines + "</div>";
        case TextBlock::Kind::Listing: return "<pre>" + lines + "</pre>";
        case TextBlock::Kind::Item:
            return fmt::format(R"(<p class="item"><span>{}</span>{}</p>)", escape_markup(block.marker), lines);
        default: return "<p>" + lines + "</p>";
    }
}

}  // namespace

std::string line_html(const TextLine& line) {
    std::string html;
    bool in_formula = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const TextRun& run = line[i];
        if (run.formula != in_formula) html += run.formula ? R"(<span class="math">)" : "</span>";
        in_formula = run.formula;
        const bool two_scripts = run.script != TextRun::Script::None && i + 1 < line.size() &&
                                 line[i + 1].script != TextRun::Script::None && line[i + 1].script != run.script;
        html += two_scripts ? R"(<span class="scripts">)" + run_html(run) + run_html(line[i + 1]) + "</span>"
                            : run_html(run);
        if (two_scripts) ++i;
    }
    return in_formula ? html + "</span>" : html;
}

std::string text_html(const RichText& text) {
    std::string html;
    for (const TextBlock& block : text) html += block_html(block) + '\n';
    return html;
}

}  // namespace blockscope
