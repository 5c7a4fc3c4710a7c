#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/formula/formula.h"
#include "app/formula/tex_symbols.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_ascii_letter(char32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_ascii_digit(char32_t c) {
    return c >= '0' && c <= '9';
}

bool is_greek_letter(char32_t c) {
    return c >= U'Α' && c <= U'ϵ';
}

bool is_any_letter(char32_t c) {
    return is_ascii_letter(c) || (c >= U'À' && c < 0x2000 && c != U'×' && c != U'÷') || (c >= 0x3040 && c < 0xD800);
}

bool has_tex_command(std::string_view source) {
    for (std::size_t at = source.find('\\'); at < source.size() - 1; at = source.find('\\', at + 2)) {
        if (is_ascii_letter(source[at + 1])) return true;
    }
    return false;
}

class FormulaParser {
public:
    FormulaParser(std::string_view source, bool is_tex) : source_(source), is_tex_(is_tex) {}

    FormulaNode parse() {
        if (source_.size() > TexFormula::max_bytes)
            fail(0, fmt::format("A formula may have {} bytes. Split this one.", grouped(TexFormula::max_bytes)));
        FormulaNode lines = table("rl");
        if (!rest().empty()) fail_at_stray_end();
        if (lines.parts.size() == 1 && lines.parts[0].parts.size() == 1) return std::move(lines.parts[0].parts[0]);
        if (std::ranges::all_of(lines.parts, [](const Node& line) { return line.parts.size() == 1; })) lines.text = "c";
        lines.is_large = true;
        return {.parts = {std::move(lines)}};
    }

    /// Where the problem is, once parse() has thrown.
    std::size_t place() const { return at_; }

private:
    using Node = FormulaNode;
    using Kind = Node::Kind;
    using Role = Node::Role;
    using Font = Node::Font;

    [[noreturn]] void fail(std::size_t where, const std::string& message) {
        at_ = where;
        throw InputError(message);
    }

    [[noreturn]] void fail_at_stray_end() {
        fail(at_, next_is("}")            ? "This formula has a } with no {. Write \\} to show a brace."
                  : next_command("right") ? "This formula has a \\right with no \\left."
                  : next_command("end")
                      ? "This formula has an \\end with no \\begin."
                      : "& and \\\\ cannot stand inside braces or \\left. Write \\& to show the sign.");
    }

    std::string_view rest() const { return source_.substr(at_); }
    bool next_is(std::string_view text) const { return rest().starts_with(text); }
    char32_t character_at(std::size_t at) const { return at < source_.size() ? next_character(source_, at) : 0; }
    bool next_command(std::string_view name) const {
        return next_is("\\") && rest().substr(1).starts_with(name) &&
               !is_ascii_letter(character_at(at_ + 1 + name.size()));
    }

    bool take(std::string_view text) {
        if (!next_is(text)) return false;
        at_ += text.size();
        return true;
    }

    std::string_view take_character() {
        const std::size_t start = at_;
        if (at_ < source_.size()) next_character(source_, at_);
        return source_.substr(start, at_ - start);
    }

    int take_spaces() {
        int count = 0;
        while (take(" ") || take("\n") || take("\t") || take("\r") || take("\u00a0")) ++count;
        return count;
    }

    /// After the backslash: its letters, or one sign.
    std::string_view take_command_name() {
        const std::size_t start = at_;
        while (is_ascii_letter(character_at(at_))) ++at_;
        return at_ > start ? source_.substr(start, at_ - start) : take_character();
    }

    bool at_row_end() const {
        return rest().empty() || next_is("}") || (!closer_.empty() && next_is(closer_)) ||
               (is_tex_ && (next_is("&") || next_is("\\\\") || next_command("right") || next_command("end")));
    }

    /// Up to the end of what holds it, or to `closer`.
    Node row(std::string_view closer = "") {
        const std::string_view outer_closer = std::exchange(closer_, closer);
        const std::optional<Font> outer_font = font_;
        Node all;
        bool after_command = false;
        for (int spaces = take_spaces(); !at_row_end(); spaces = take_spaces()) {
            if (after_command && is_tex_) spaces = 0;
            Node next = at_script() ? Node{} : atom(false);
            after_command = next.kind == Kind::Symbol && !next.is_word && last_command_end_ == at_;
            if (add_scripts(next)) after_command = false;
            if (next.empty()) continue;
            next.spaces = spaces;
            if (next.text == ":" && !is_tex_ && spaces == 0) next.role = Role::Punctuation;
            all.parts.push_back(std::move(next));
        }
        settle_signs(all.parts);
        closer_ = outer_closer;
        font_ = outer_font;
        return all;
    }

    /// A sign with nothing to its left to work on, as in (−1), is not spaced as an operation. One that begins a line
    /// and has a space after it continues the line before.
    static void settle_signs(std::vector<Node>& parts) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (parts[i].role != Role::Binary) continue;
            const bool last = i + 1 == parts.size();
            const bool works = i == 0 ? !last && parts[1].spaces > 0
                                      : parts[i - 1].role == Role::Ordinary || parts[i - 1].role == Role::Closing;
            if (!works) parts[i].role = Role::Ordinary;
        }
    }

    bool at_script() const { return (next_is("_") || next_is("^")) && rest().size() > 1; }

    bool add_scripts(Node& base) {
        Node scripts{.kind = Kind::Scripts, .role = base.role, .parts = {{}, {}, {}}, .is_word = base.is_word};
        bool found = false;
        while (true) {
            const std::size_t before = at_;
            if (is_tex_) take_spaces();
            if (next_command("limits") || next_command("nolimits")) {
                take("\\");
                base.takes_limits = take_command_name() == "limits";
                continue;
            }
            const std::size_t slot = next_is("_") ? 1 : 2;
            if (!at_script() || !scripts.parts[slot].empty()) {
                at_ = before;
                break;
            }
            if (!std::exchange(found, true)) scripts.superscript_first = slot == 2;
            scripts.parts[slot] = script(take_character());
        }
        if (!found) return false;
        scripts.parts[0] = std::move(base);
        base = std::move(scripts);
        return true;
    }

    /// A {group}, a run of letters and digits, or one sign.
    Node script(std::string_view mark) {
        std::size_t end = at_;
        while (is_ascii_letter(character_at(end)) || is_ascii_digit(character_at(end))) ++end;
        if (take("*")) return {.kind = Kind::Symbol, .text = "*"};
        if (end == at_) return argument(mark);
        // In x_ix_j the second letter has a script of its own.
        if (end == at_ + 2 && source_.substr(end).starts_with(mark)) --end;
        const std::string_view whole = std::exchange(source_, source_.substr(0, end));
        Node run = row();
        source_ = whole;
        return run;
    }

    Node argument(std::string_view owner) {
        const std::size_t start = at_;
        take_spaces();
        if (at_row_end()) fail(start, fmt::format("Something is missing after {} in this formula.", owner));
        return atom(true);
    }

    Node group() {
        const std::size_t start = at_++;
        Node inside = row();
        if (rest().empty()) fail(start, "This formula has a { with no }. Write \\{ to show a brace.");
        if (!take("}")) fail_at_stray_end();
        return inside;
    }

    /// An argument without braces is one character, as in \frac12.
    Node atom(bool is_argument) {
        if (++depth_ > TexFormula::max_nesting)
            fail(at_, fmt::format("A formula may nest {} deep.", TexFormula::max_nesting));
        Node node = next_is("{")   ? braced(is_argument)
                    : take("\\")   ? command()
                    : at_term()    ? term()
                    : is_argument  ? sign()
                    : next_is("√") ? typed_root()
                                   : word_or_sign();
        --depth_;
        return node;
    }

    Node braced(bool is_argument) {
        Node inside = group();
        if (inside.parts.size() == 1 && !is_argument && inside.parts[0].role != Role::Ordinary) return inside;
        if (is_argument || is_tex_ || at_script() || inside.empty()) return inside;
        inside.parts.insert(inside.parts.begin(), typed_symbol("{"));
        inside.parts.push_back(typed_symbol("}"));
        return inside;
    }

    /// A term's name holds no bracket, so [[1, 2], [3, 4]] is none.
    bool at_term() const {
        const std::size_t end = next_is("[[") ? rest().find("]]") : std::string_view::npos;
        if (end == std::string_view::npos) return false;
        const std::size_t mark = rest().find_first_of("[]|", 2);
        return mark == end || rest()[mark] == '|';
    }

    Node term() {
        const std::size_t start = at_;
        take("[[");
        const std::string_view written = rest().substr(0, rest().find("]]"));
        const std::size_t bar = written.find('|');
        if (bar != std::string_view::npos) at_ += bar + 1;
        Node shown = row("]]");
        if (!take("]]")) fail(start, "A term in a formula must end with ]] inside the braces that it starts in.");
        shown.term = written.substr(0, bar);
        shown.is_word = std::ranges::any_of(shown.parts, &Node::is_word);
        return shown;
    }

    Node in_font(Node symbol) const {
        if (font_ && symbol.role == Role::Ordinary) symbol.font = *font_;
        return symbol;
    }

    Node sign() {
        const std::string_view typed = take_character();
        if (typed == "~" && is_tex_) return {.kind = Kind::Space, .ems = 0.33F};
        return in_font(typed_symbol(typed == "*" ? "·" : typed == "'" ? "′" : typed));
    }

    Node typed_root() {
        take("√");
        Node under;
        if (is_tex_ && next_is("{")) {
            under = atom(true);
        } else if (is_any_letter(character_at(at_)) || is_ascii_digit(character_at(at_))) {
            under = word_or_sign();
            add_scripts(under);
        }
        return {.kind = Kind::Root, .parts = {std::move(under), {}}};
    }

    /// Three letters or more are a word, and stand upright. Fewer are variables, unless they are a common word.
    Node word_or_sign() {
        std::size_t end = at_;
        bool is_word = is_ascii_digit(character_at(end));
        if (is_word) {
            while (is_ascii_digit(character_at(end)) ||
                   ((character_at(end) == '.' || character_at(end) == ',') && is_ascii_digit(character_at(end + 1))))
                ++end;
        } else {
            for (int count = 1;; ++count) {
                const char32_t letter = character_at(end);
                const bool hyphen = letter == '-' && !is_tex_ && count > 3 && is_any_letter(character_at(end + 1)) &&
                                    is_any_letter(character_at(end + 2));
                if (!is_any_letter(letter) && !hyphen) break;
                is_word = is_word || count >= 3 || !(is_ascii_letter(letter) || is_greek_letter(letter));
                next_character(source_, end);
            }
        }
        const std::string_view run = source_.substr(at_, end - at_);
        constexpr std::string_view short_words = " an as at by id if in is it ln no of on or so to up KV LN ";
        if (!is_word && (run.size() != 2 || short_words.find(fmt::format(" {} ", run)) == std::string_view::npos))
            return sign();
        at_ = end;
        return in_font({.kind = Kind::Symbol, .text = std::string(run), .is_word = true});
    }

    /// Words in braces, in which only a backslash and a term mean anything.
    Node words(std::string_view owner, Font font) {
        const std::size_t start = at_;
        take_spaces();
        if (!take("{")) fail(start, fmt::format("Put the words after {} in braces.", owner));
        Node all;
        bool in_words = false;
        for (int open = 1; open > 0;) {
            if (rest().empty()) fail(start, "This formula has a { with no }. Write \\{ to show a brace.");
            if (next_is("{") || next_is("}")) {
                open += take_character() == "{" ? 1 : -1;
            } else if (at_term()) {
                all.parts.push_back(atom(true));
                in_words = false;
            } else {
                const bool escaped = take("\\");
                if (escaped ? is_ascii_letter(character_at(at_)) : next_is("$"))
                    fail(at_, fmt::format("{} holds only words. Close its braces before a command or a $.", owner));
                if (!std::exchange(in_words, true))
                    all.parts.push_back({.kind = Kind::Symbol, .font = font, .is_word = true});
                const std::string_view next = take_character();
                all.parts.back().text +=
                    next == "\n" || (escaped ? next == "," || next == ";" : next == "~") ? " " : next;
            }
        }
        if (all.parts.size() == 1) return std::move(all.parts[0]);
        return all;
    }

    std::string bare_words(std::string_view owner) { return words(owner, Font::Upright).text; }

    /// Empty for the dot that stands for none.
    std::string delimiter(std::string_view owner) {
        const std::size_t start = at_;
        take_spaces();
        std::string sign =
            take("\\") ? tex_symbol(take_command_name()).value_or(Node{}).text : std::string(take_character());
        if (sign == ".") return "";
        if (sign == "<" || sign == ">") return sign == "<" ? "⟨" : "⟩";
        if (sign.empty() || std::string_view("()[]{}|‖⟨⟩⌊⌋⌈⌉").find(sign) == std::string_view::npos)
            fail(start, fmt::format("After {} write a bracket, a bar or a dot.", owner));
        return sign;
    }

    Node fenced(std::size_t start) {
        Node node{.kind = Kind::Fenced, .text = delimiter("\\left")};
        node.parts.push_back(row());
        if (!next_command("right")) fail(start, "This formula has a \\left with no \\right.");
        take("\\right");
        node.closing = delimiter("\\right");
        return node;
    }

    /// As in \\[4pt], which asks for room that the rows have anyway.
    void take_row_gap() {
        const std::size_t unit = rest().find_first_not_of("-.0123456789", 1);
        if (!next_is("[") || unit == 1 || unit == std::string_view::npos) return;
        for (const std::string_view ending : {"pt]", "em]", "ex]", "mm]", "cm]", "in]"}) {
            if (!rest().substr(unit).starts_with(ending)) continue;
            at_ += unit + ending.size();
            return;
        }
    }

    Node table(std::string_view alignment) {
        Node all{.kind = Kind::Table, .text = std::string(alignment), .parts = {{}}};
        while (true) {
            all.parts.back().parts.push_back(row());
            if (take("\\\\")) {
                all.parts.emplace_back();
                take_row_gap();
            } else if (!take("&")) {
                break;
            }
        }
        const std::vector<Node>& last = all.parts.back().parts;
        if (all.parts.size() > 1 && last.size() == 1 && last[0].empty()) all.parts.pop_back();
        return all;
    }

    Node environment(std::size_t start) {
        struct Shape {
            std::string alignment;
            std::string opening;
            std::string closing;
        };
        static const std::map<std::string, Shape> shapes{
            {"matrix", {"c"}},     {"pmatrix", {"c", "(", ")"}}, {"bmatrix", {"c", "[", "]"}},
            {"array", {"c"}},      {"Bmatrix", {"c", "{", "}"}}, {"vmatrix", {"c", "|", "|"}},
            {"cases", {"l", "{"}}, {"aligned", {"rl"}},          {"align", {"rl"}},
            {"split", {"rl"}},     {"gathered", {"c"}},          {"gather", {"c"}},
            {"equation", {"c"}}};
        const std::string name = bare_words("\\begin");
        const auto found = shapes.find(name.ends_with('*') ? name.substr(0, name.size() - 1) : name);
        if (found == shapes.end()) {
            std::vector<std::string> names;
            for (const auto& entry : shapes) names.push_back(entry.first);
            fail(start, fmt::format("There is no environment \"{}\". Use {}.", name, listed(names)));
        }
        const Shape& shape = found->second;
        std::string alignment = name == "array" ? bare_words("\\begin{array}") : shape.alignment;
        std::erase(alignment, ' ');
        if (alignment.empty() || alignment.find_first_not_of("lcr") != std::string::npos)
            fail(start, "The columns of an array can only be l, c and r.");
        Node cells = table(alignment);
        cells.is_large = shape.opening.empty() && name != "matrix" && name != "array";
        if (!take("\\end") || bare_words("\\end") != name)
            fail(start, fmt::format("This formula has a \\begin{{{0}}} with no \\end{{{0}}}.", name));
        if (shape.opening.empty()) return cells;
        return {.kind = Kind::Fenced, .text = shape.opening, .closing = shape.closing, .parts = {std::move(cells)}};
    }

    Node two_arguments(Kind kind, const std::string& owner) {
        Node node{.kind = kind, .is_large = owner == "\\dfrac"};
        node.parts.push_back(argument(owner));
        node.parts.push_back(argument(owner));
        return node;
    }

    Node root(std::size_t start) {
        Node index;
        take_spaces();
        if (take("[")) {
            index = row("]");
            if (!take("]")) fail(start, "The [ after \\sqrt has no ].");
        }
        return {.kind = Kind::Root, .parts = {argument("\\sqrt"), std::move(index)}};
    }

    Node named_operator() {
        const bool takes_limits = take("*");
        Node name = words("\\operatorname", Font::Upright);
        name.role = Role::Operator;
        name.takes_limits = takes_limits;
        return name;
    }

    Node stacked(const std::string& owner) {
        Node node = two_arguments(Kind::Scripts, owner);
        Node& base = node.parts[1];
        node.role = base.parts.size() == 1 ? base.parts[0].role : base.role;
        Node held{.parts = {std::move(base)}, .takes_limits = true};
        Node label = std::move(node.parts[0]);
        node.parts = {std::move(held), {}, {}};
        node.parts[owner == "\\underset" ? 1 : 2] = std::move(label);
        return node;
    }

    Node big_delimiter(std::string_view name, const std::string& owner) {
        const std::string sign = delimiter(owner);
        const float ems = (name.starts_with('B') ? 1.8F : 1.2F) + (name.substr(2).starts_with("gg") ? 1.2F : 0);
        const Role role = sign.empty() ? Role::Ordinary : typed_symbol(sign).role;
        return {.kind = Kind::Fenced, .role = role, .text = sign, .parts = {{}}, .ems = ems};
    }

    Node command() {
        static const std::map<std::string_view, Font> fonts{
            {"mathrm", Font::Upright},       {"mathit", Font::Italic},
            {"mathbf", Font::Bold},          {"boldsymbol", Font::BoldItalic},
            {"bm", Font::BoldItalic},        {"mathbb", Font::Blackboard},
            {"mathcal", Font::Calligraphic}, {"mathscr", Font::Calligraphic},
            {"mathsf", Font::Sans},          {"mathtt", Font::Mono}};
        static const std::map<std::string_view, Font> text_fonts{
            {"text", Font::Upright},  {"textrm", Font::Upright}, {"mbox", Font::Upright}, {"textbf", Font::Bold},
            {"textit", Font::Italic}, {"textsf", Font::Sans},    {"texttt", Font::Mono}};
        static const std::map<std::string_view, std::string> accents{
            {"hat", "^"}, {"widehat", "^"},   {"tilde", "~"},     {"widetilde", "~"},
            {"bar", "¯"}, {"overline", "¯"},  {"underline", "_"}, {"vec", "→"},
            {"dot", "˙"}, {"overbrace", "⏞"}, {"underbrace", "⏟"}};
        const std::size_t start = at_ - 1;
        const std::string_view name = take_command_name();
        const std::string owner = "\\" + std::string(name);
        const auto is = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::find(names, name) != names.end();
        };
        last_command_end_ = at_;
        if (std::optional<Node> symbol = tex_symbol(name)) {
            // \mathrm leaves Greek slanted, as TeX does.
            return font_ == Font::Upright ? *symbol : in_font(std::move(*symbol));
        }
        if (name.empty() || !is_ascii_letter(name[0])) {
            last_command_end_ = 0;
            return {.kind = Kind::Symbol, .text = name.empty() ? "\\" : std::string(name)};
        }
        if (const auto font = fonts.find(name); font != fonts.end()) {
            const std::optional<Font> outer = std::exchange(font_, font->second);
            Node inside = argument(owner);
            font_ = outer;
            return inside;
        }
        if (const auto font = text_fonts.find(name); font != text_fonts.end()) return words(owner, font->second);
        if (const auto accent = accents.find(name); accent != accents.end()) {
            return {.kind = Kind::Accent,
                    .text = accent->second,
                    .parts = {argument(owner)},
                    .takes_limits = name.ends_with("brace")};
        }
        if (is({"frac", "dfrac", "tfrac"})) return two_arguments(Kind::Fraction, owner);
        if (is({"binom"}))
            return {.kind = Kind::Fenced, .text = "(", .closing = ")", .parts = {two_arguments(Kind::Binomial, owner)}};
        if (is({"sqrt"})) return root(start);
        if (is({"left"})) return fenced(start);
        if (is({"begin"})) return environment(start);
        if (is({"operatorname"})) return named_operator();
        if (is({"overset", "underset", "stackrel"})) return stacked(owner);
        if (is({"middle"})) return {.kind = Kind::Symbol, .role = Role::Relation, .text = delimiter(owner)};
        if (is({"big", "bigl", "bigr", "Big", "Bigl", "Bigr", "bigg", "biggl", "biggr", "Bigg", "Biggl", "Biggr"}))
            return big_delimiter(name, owner);
        if (is({"rm", "bf"})) font_ = name == "rm" ? Font::Upright : Font::Bold;
        if (is({"rm", "bf", "displaystyle", "textstyle", "nonumber", "notag"})) return {};

        std::vector<std::string> known = tex_symbol_commands();
        known.insert(known.end(), {"frac", "sqrt", "left", "right", "operatorname", "text", "mathrm", "mathbf", "hat"});
        for (std::string& each : known) each.insert(0, "\\");
        fail(start, fmt::format("Formulas have no command {}.{}", owner, did_you_mean(owner, known)));
    }

    std::string_view source_;
    bool is_tex_;
    std::size_t at_ = 0;
    std::size_t last_command_end_ = 0;
    int depth_ = 0;
    std::string_view closer_;
    std::optional<Font> font_;
};

}  // namespace

TexFormula parse_formula(std::string_view source) {
    // A line break has a space or the line's end after it; any other \\ shows a backslash.
    const bool breaks =
        source.find("\\\\ ") != std::string_view::npos || source.find("\\\\\n") != std::string_view::npos;
    TexFormula formula{.is_tex = !source.empty() && (breaks || has_tex_command(source))};
    FormulaParser parser(source, formula.is_tex);
    try {
        formula.root = parser.parse();
    } catch (const InputError& error) {
        formula.problem = error.what();
        formula.problem_at = parser.place();
    }
    return formula;
}

}  // namespace blockscope
