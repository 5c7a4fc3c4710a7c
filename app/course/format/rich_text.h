#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

/// A stretch of text in one style.
struct TextRun {
    enum class Script { None, Sub, Super };

    std::string text;
    bool strong = false;
    bool code = false;
    bool formula = false;
    Script script = Script::None;
    /// The glossary term that it stands for, as written: "heads", "head 2".
    std::string term;
};
using TextLine = std::vector<TextRun>;

struct TextBlock {
    enum class Kind { Paragraph, Heading, Item, Quote, Formula, Listing, Table };

    Kind kind = Kind::Paragraph;
    /// One for running text; the lines of a formula or a listing; a table's cells, row by row, the headings first.
    std::vector<TextLine> lines;
    /// A list item's "•" or "2.".
    std::string marker;
    /// For each line of a listing, the ops that it stands for.
    std::vector<std::vector<std::string>> ops;
    std::size_t columns = 0;
};

/// Markdown, parsed: what the window, the command line and a worksheet each set in their own way.
using RichText = std::vector<TextBlock>;

/// Markdown with tables, [[terms]], $formulas$ and listings. HTML stays text.
RichText parse_markdown(std::string_view markdown);

/// Plain words, in which no sign has a meaning.
RichText as_paragraph(const std::string& sentence);

/// x_1, d^{−1/2} and [[term|shown]].
TextLine parse_formula(std::string_view formula);

std::string plain_text(const TextLine& line);
std::string plain_text(const RichText& text);

}  // namespace blockscope
