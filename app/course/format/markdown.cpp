#include <md4c.h>

#include "app/course/format/rich_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Gathers md4c's events into blocks.
class MarkdownReader {
public:
    RichText blocks;

    void enter(MD_BLOCKTYPE type, const void* detail) {
        if (type == MD_BLOCK_UL) counters_.push_back(-1);
        if (type == MD_BLOCK_OL) counters_.push_back(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start);
        if (type == MD_BLOCK_QUOTE) ++quotes_;
        if (type == MD_BLOCK_H) begin(TextBlock::Kind::Heading);
        if (type == MD_BLOCK_LI) {
            begin(TextBlock::Kind::Item);
            blocks.back().marker = counters_.back() < 0 ? "•" : std::to_string(counters_.back()++) + ".";
        }
        if (type == MD_BLOCK_TABLE) blocks.push_back({TextBlock::Kind::Table});
        if (type == MD_BLOCK_TH) ++blocks.back().columns;
        if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
            blocks.back().lines.emplace_back();
            open_ = true;
        }
        if (type == MD_BLOCK_CODE) verbatim_ = true;
    }

    void leave(MD_BLOCKTYPE type, const void* detail) {
        open_ = false;
        if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) counters_.pop_back();
        if (type == MD_BLOCK_QUOTE) --quotes_;
        if (type != MD_BLOCK_CODE) return;
        const MD_ATTRIBUTE& language = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang;
        add_fenced(std::string_view(language.text, language.size) == "formula");
    }

    void span(MD_SPANTYPE type, const void* detail, bool entering) {
        if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) strength_ += entering ? 1 : -1;
        if (type == MD_SPAN_CODE) code_ = entering;
        if (type == MD_SPAN_WIKILINK) {
            const MD_ATTRIBUTE& target = static_cast<const MD_SPAN_WIKILINK_DETAIL*>(detail)->target;
            term_ = entering ? std::string(target.text, target.size) : "";
        }
        if (type != MD_SPAN_LATEXMATH && type != MD_SPAN_LATEXMATH_DISPLAY) return;
        verbatim_ = entering;
        if (entering) return;
        for (TextRun& run : parse_formula(held_)) {
            if (run.term.empty()) run.term = term_;
            line().push_back(std::move(run));
        }
        held_.clear();
    }

    void text(MD_TEXTTYPE type, std::string_view piece) {
        if (verbatim_) {
            held_ += piece;
            return;
        }
        if (type == MD_TEXT_SOFTBR) piece = " ";
        if (type == MD_TEXT_NULLCHAR) return;
        if (type == MD_TEXT_ENTITY && piece == "&nbsp;") piece = "\u00a0";
        line().push_back({.text = std::string(piece), .strong = strength_ > 0, .code = code_, .term = term_});
    }

private:
    void begin(TextBlock::Kind kind) {
        blocks.push_back({kind, {TextLine{}}});
        open_ = true;
    }

    TextLine& line() {
        if (!open_) begin(quotes_ > 0 ? TextBlock::Kind::Quote : TextBlock::Kind::Paragraph);
        return blocks.back().lines.back();
    }

    void add_fenced(bool formula) {
        TextBlock block{formula ? TextBlock::Kind::Formula : TextBlock::Kind::Listing};
        for (std::string_view rest = held_; !rest.empty();) {
            const std::string_view whole = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(rest.size(), whole.size() + 1));
            if (formula) {
                block.lines.push_back(parse_formula(whole));
                continue;
            }
            const std::string_view code = whole.substr(0, whole.find("#@"));
            const std::vector<std::string_view> ops =
                split(whole.substr(std::min(whole.size(), code.size() + 2)), " ,");
            block.lines.push_back(
                {{.text = std::string(code.substr(0, code.find_last_not_of(' ') + 1)), .code = true}});
            block.ops.emplace_back(ops.begin(), ops.end());
        }
        blocks.push_back(std::move(block));
        held_.clear();
        verbatim_ = false;
    }

    /// The next number of each open list; −1 for bullets.
    std::vector<Index> counters_;
    int quotes_ = 0;
    int strength_ = 0;
    bool open_ = false;
    bool code_ = false;
    bool verbatim_ = false;
    std::string held_;
    std::string term_;
};

template <auto Method, auto... Extra, class Type>
int forward_event(Type type, void* detail, void* reader) {
    (static_cast<MarkdownReader*>(reader)->*Method)(type, detail, Extra...);
    return 0;
}

}  // namespace

RichText parse_markdown(std::string_view markdown) {
    MD_PARSER parser{};
    parser.flags =
        MD_FLAG_TABLES | MD_FLAG_WIKILINKS | MD_FLAG_LATEXMATHSPANS | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS;
    parser.enter_block = forward_event<&MarkdownReader::enter>;
    parser.leave_block = forward_event<&MarkdownReader::leave>;
    parser.enter_span = forward_event<&MarkdownReader::span, true>;
    parser.leave_span = forward_event<&MarkdownReader::span, false>;
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* reader) {
        static_cast<MarkdownReader*>(reader)->text(type, {text, size});
        return 0;
    };
    MarkdownReader reader;
    md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &reader);
    return std::move(reader.blocks);
}

}  // namespace blockscope
