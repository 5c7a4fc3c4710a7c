#include "app/course/format/markdown_marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/course/answers/typed_text.h"
#include "app/formula/formula.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class MarkTaker {
public:
    explicit MarkTaker(std::string_view source) : source_(source) {}

    MarkedMarkdown run() {
        while (at_ < source_.size()) {
            if ((at_ == 0 || source_[at_ - 1] == '\n') && begin_line()) continue;
            step();
        }
        return std::move(marked_);
    }

private:
    static constexpr std::size_t none = std::string_view::npos;

    char letter(std::size_t at) const { return at < source_.size() ? source_[at] : '\n'; }
    bool is_space(std::size_t at) const { return letter(at) == ' ' || letter(at) == '\n' || letter(at) == '\t'; }
    bool is_digit(std::size_t at) const { return is_ascii_digit(letter(at)); }
    bool is_alphanumeric(std::size_t at) const { return std::isalnum(static_cast<unsigned char>(letter(at))) != 0; }
    std::size_t line_end(std::size_t from) const { return std::min(source_.find('\n', from), source_.size()); }
    std::string_view line_at(std::size_t from) const {
        return from < source_.size() ? source_.substr(from, line_end(from) - from) : "";
    }
    std::size_t run_length(std::size_t at) const {
        return std::min(source_.find_first_not_of(source_[at], at), source_.size()) - at;
    }

    void copy(std::size_t count) {
        marked_.text += source_.substr(at_, count);
        at_ += count;
    }

    void mark(MarkdownMark::Kind kind, std::size_t count, std::string content = "") {
        marked_.text += fmt::format("{}{}{}", MarkedMarkdown::opening, marked_.marks.size(), MarkedMarkdown::closing);
        marked_.marks.push_back({kind, std::string(source_.substr(at_, count)), std::move(content)});
        at_ += count;
    }

    /// True if it has taken the whole line, as it does with a fenced block's.
    bool begin_line() {
        const std::string_view line = line_at(at_);
        const std::string_view bare = trimmed(line.substr(std::min(line.find_first_not_of(" \t>"), line.size())));
        const std::string_view marks = bare.substr(0, bare.find_first_not_of(bare.starts_with('~') ? '~' : '`'));
        if (!fence_.empty() || (marks.size() >= 3 && bare.find('`', marks.size()) == none)) {
            fence_ = fence_.empty() ? marks : marks == bare && marks.starts_with(fence_) ? "" : fence_;
            copy(line.size() + 1);
            return true;
        }
        in_quote_ = trimmed(line).starts_with('>');
        if (bare.empty()) columns_ = 0;
        const bool rules_table =
            bare.find('|') != none && bare.find('-') != none && bare.find_first_not_of("|-: ") == none;
        const bool follows_bars = std::exchange(has_bars_, bare.find('|') != none);
        if (rules_table && follows_bars && columns_ == 0) {
            columns_ = split(bare, "|").size();
            // Some versions of md4c ask for three hyphens in each cell.
            marked_.text += with_replaced(std::string(line), "-", "---") + '\n';
            at_ += line.size() + 1;
            return true;
        }
        // The bar in [[term|shown]] has a message of its own.
        bars_left_ = columns_ == 0 || line.find("[[") != none ? none : columns_ + (bare.starts_with('|') ? 1 : 0);
        return false;
    }

    /// The next unescaped `closer` in this paragraph, no further off than a formula may be long.
    std::size_t find_closer(std::string_view closer, std::size_t from, bool escapes = true) const {
        for (std::size_t at = from; at < std::min(source_.size(), from + 2 * TexFormula::max_bytes); ++at) {
            if (source_[at] == '\n' && trimmed(line_at(at + 1)).empty() && closer != "$$") break;
            if (source_[at] == closer[0]) {
                const std::size_t length = closer[0] == '$' ? 1 : run_length(at);
                if (source_.substr(at).starts_with(closer) && length <= closer.size()) return at;
                at += length - 1;
            } else if (source_[at] == '`' && closer[0] == '$') {
                break;
            } else if (source_[at] == '\\' && escapes) {
                ++at;
            }
        }
        return none;
    }

    /// "$5 and $10", "5 $ or 6 $", "US$ 5" and "$HOME and $PATH".
    bool are_plain_dollars(std::size_t open, std::size_t close) const {
        if (is_digit(open + 1) && (is_digit(close + 1) || is_space(close - 1))) return true;
        if (is_space(close - 1) && !is_space(open + 1) && is_alphanumeric(close + 1)) return true;
        const bool after_amount = is_alphanumeric(open - 1) || (is_space(open - 1) && is_digit(open - 2));
        return after_amount && std::string_view(" \n,.;)").find(letter(open + 1)) != none;
    }

    void dollar() {
        const std::string_view sign = letter(at_ + 1) == '$' ? "$$" : "$";
        const std::size_t start = at_ + sign.size();
        const std::size_t close = find_closer(sign, start);
        if (close == none || (sign == "$" && are_plain_dollars(at_, close))) return copy(sign.size());
        std::string formula(source_.substr(start, close - start));
        if (in_quote_) formula = with_replaced(formula, "\n>", "\n");
        mark(sign == "$" ? MarkdownMark::Kind::Formula : MarkdownMark::Kind::DisplayFormula, close + sign.size() - at_,
             std::move(formula));
    }

    void step() {
        const std::string_view rest = source_.substr(at_);
        if (rest[0] == '\\') return copy(2);
        if (rest[0] == '$') return dollar();
        if (rest[0] == '`') {
            const std::size_t length = run_length(at_);
            const std::size_t close = find_closer(rest.substr(0, length), at_ + length, false);
            return copy(close == none ? length : close + length - at_);
        }
        if (rest.starts_with("http://") || rest.starts_with("https://"))
            return copy(std::min(rest.find_first_of(" \t\n)]>|"), rest.size()));
        if (rest[0] == '~') {
            if (run_length(at_) != 2) return copy(run_length(at_));
            if (!is_space(at_ + 2) && strike_end_ == none) {
                strike_end_ = find_closer("~~", at_ + 2);
                if (strike_end_ != none) return mark(MarkdownMark::Kind::Strike, 2);
            } else if (strike_end_ != none) {
                strike_end_ = none;
                return mark(MarkdownMark::Kind::Strike, 2);
            }
            return copy(2);
        }
        if (const std::size_t end = rest.starts_with("[^") ? rest.substr(0, 40).find_first_of("] \n") : none;
            end != none && rest[end] == ']')
            return mark(MarkdownMark::Kind::Problem, end + 1,
                        "Lessons have no footnotes. Put the note in the text, or after a >.");
        if (rest[0] == '|' && bars_left_ != none && --bars_left_ == 0) {
            bars_left_ = none;
            if (const std::string_view surplus = line_at(at_); surplus.find_first_not_of("| \t\r") != none)
                return mark(MarkdownMark::Kind::Problem, surplus.size(),
                            "This row has more cells than its table has headings. Write \\| to show a bar.");
        }
        copy(1);
    }

    std::string_view source_;
    std::size_t at_ = 0;
    MarkedMarkdown marked_;
    std::string_view fence_;
    bool in_quote_ = false;
    bool has_bars_ = false;
    std::size_t strike_end_ = none;
    /// Those of the table that is being read, and the bars that its row may still have.
    std::size_t columns_ = 0;
    std::size_t bars_left_ = none;
};

}  // namespace

const MarkdownMark* MarkedMarkdown::take(std::string_view& piece, std::string& plain) const {
    const std::size_t start = piece.find(opening);
    const std::size_t end = piece.find(closing, start);
    if (end != std::string_view::npos) {
        const std::optional<Index> number =
            parse_integer(piece.substr(start + opening.size(), end - start - opening.size()));
        if (number && *number >= 0 && *number < std::ssize(marks)) {
            plain += piece.substr(0, start);
            piece.remove_prefix(end + closing.size());
            return &marks[static_cast<std::size_t>(*number)];
        }
    }
    plain += std::exchange(piece, {});
    return nullptr;
}

std::string MarkedMarkdown::restored(std::string_view piece) const {
    std::string all;
    while (const MarkdownMark* mark = take(piece, all)) all += mark->source;
    return all;
}

MarkedMarkdown take_out_marks(std::string_view markdown) {
    return MarkTaker(markdown).run();
}

}  // namespace blockscope
