#include <algorithm>
#include <array>
#include <map>

#include "app/formula/formula.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

char32_t styled_character(char32_t c, FormulaNode::Font font) {
    // Where A, 0 and Α lie in each alphabet, in the order of the fonts; 0 where it has none.
    struct Alphabet {
        char32_t latin, digits, greek;
    };
    constexpr std::array<Alphabet, 8> alphabets{{{0, 0, 0},
                                                 {0x1D434, 0, 0x1D6E2},
                                                 {0x1D400, 0x1D7CE, 0x1D6A8},
                                                 {0x1D468, 0x1D7CE, 0x1D71C},
                                                 {0x1D538, 0x1D7D8, 0},
                                                 {0x1D49C, 0, 0},
                                                 {0x1D5A0, 0x1D7E2, 0},
                                                 {0x1D670, 0x1D7F6, 0}}};
    const Alphabet& alphabet = alphabets.at(static_cast<std::size_t>(font));
    if (font == FormulaNode::Font::Upright) return c;
    // These letters had their places before the alphabets did.
    const std::u32string_view elsewhere = font == FormulaNode::Font::Italic         ? U"hℎ"
                                          : font == FormulaNode::Font::Blackboard   ? U"CℂHℍNℕPℙQℚRℝZℤ"
                                          : font == FormulaNode::Font::Calligraphic ? U"BℬEℰFℱHℋIℐLℒMℳRℛ"
                                                                                    : U"";
    if (const std::size_t at = elsewhere.find(c); at != std::u32string_view::npos) return elsewhere[at | 1U];
    if (c >= 'A' && c <= 'Z') return alphabet.latin + (c - 'A');
    if (c >= 'a' && c <= 'z')
        return font == FormulaNode::Font::Calligraphic ? styled_character(c, FormulaNode::Font::Italic)
                                                       : alphabet.latin + 26 + (c - 'a');
    if (c >= '0' && c <= '9' && alphabet.digits != 0) return alphabet.digits + (c - '0');
    if (alphabet.greek == 0) return c;
    if (c >= U'Α' && c <= U'Ω') return alphabet.greek + (c - U'Α');
    if (c >= U'α' && c <= U'ω') return alphabet.greek + 26 + (c - U'α');
    const std::size_t variant = std::u32string_view(U"∂ϵϑϰϕϱϖ").find(c);
    return variant == std::u32string_view::npos ? c : alphabet.greek + 51 + static_cast<char32_t>(variant);
}

class FormulaSpeller {
public:
    explicit FormulaSpeller(bool is_tex) : is_tex_(is_tex) {}

    std::string spell(const FormulaNode& node, bool in_script = false) const {
        const auto part = [&](std::size_t i) { return spell(node.parts[i], in_script); };
        switch (node.kind) {
            case Kind::Row: return row(node, in_script);
            case Kind::Symbol: return node.font == FormulaNode::Font::Blackboard ? styled_text(node) : node.text;
            case Kind::Space: return node.ems >= 1 ? "   " : node.ems > 0 ? " " : "";
            case Kind::Fraction: return operand(node.parts[0], in_script) + "/" + operand(node.parts[1], in_script);
            case Kind::Binomial: return part(0) + " choose " + part(1);
            case Kind::Root:
                return (node.parts[1].empty() ? "" : "(" + part(1) + ")") + "√" +
                       (is_tex_ ? operand(node.parts[0], in_script) : part(0));
            case Kind::Scripts: {
                const std::string below = script("_", node.parts[1]);
                const std::string above = script("^", node.parts[2]);
                return base(node.parts[0], in_script) + (node.superscript_first ? above + below : below + above);
            }
            case Kind::Fenced: return node.text + part(0) + node.closing;
            case Kind::Accent: return accented(node.text, part(0));
            case Kind::Table: return table(node);
        }
        return "";
    }

private:
    using Kind = FormulaNode::Kind;
    using Role = FormulaNode::Role;

    static bool is_spaced(const FormulaNode& before, const FormulaNode& after, bool in_script) {
        const auto either = [&](Role role) { return before.role == role || after.role == role; };
        if (before.role == Role::Relation && after.role == Role::Relation) return false;
        if (either(Role::Binary) || either(Role::Relation) || before.role == Role::Punctuation) return !in_script;
        if (before.role == Role::Opening || after.role == Role::Closing || after.role == Role::Punctuation)
            return false;
        if (after.role == Role::Opening || after.kind == Kind::Fenced)
            return before.kind == Kind::Fraction || (before.kind == Kind::Scripts && before.role == Role::Operator);
        return after.spaces > 0 || before.role == Role::Operator ||
               (after.role == Role::Operator && before.text != "-") || before.kind == Kind::Scripts ||
               before.kind == Kind::Fraction || before.kind == Kind::Root;
    }

    std::string row(const FormulaNode& node, bool in_script) const {
        std::string text;
        for (std::size_t i = 0; i < node.parts.size(); ++i) {
            const FormulaNode& part = node.parts[i];
            std::string next = spell(part, in_script);
            if (!is_tex_) {
                text.append(static_cast<std::size_t>(part.spaces), ' ');
            } else if (i > 0) {
                const FormulaNode& before = node.parts[i - 1];
                // Else 2\frac{1}{3} would read as 21/3.
                if (part.kind == Kind::Fraction && (before.role == Role::Ordinary || before.role == Role::Closing) &&
                    before.kind != Kind::Space)
                    next.insert(0, 1, '(').push_back(')');
                if (next.starts_with(' ') && text.ends_with(' ')) next.erase(0, 1);
                if (!text.ends_with(' ') && !next.starts_with(' ') && is_spaced(before, part, in_script)) text += ' ';
            }
            text += next;
        }
        return text;
    }

    static const FormulaNode& unwrapped(const FormulaNode& node) {
        return node.kind == Kind::Row && node.parts.size() == 1 ? unwrapped(node.parts[0]) : node;
    }

    /// In brackets, unless it is one thing.
    std::string operand(const FormulaNode& node, bool in_script) const {
        const FormulaNode& only = unwrapped(node);
        const std::string text = spell(node, in_script);
        const bool several = only.parts.size() > 1 && (only.kind == Kind::Row || only.kind == Kind::Fraction);
        return several || (only.kind == Kind::Symbol && text.find(' ') != std::string::npos) ? "(" + text + ")" : text;
    }

    /// What stands before a script.
    std::string base(const FormulaNode& node, bool in_script) const {
        if (!is_tex_) return spell(node, in_script);
        // Else it would read as the root of a power.
        if (unwrapped(node).kind == Kind::Root) return "(" + spell(node, in_script) + ")";
        return node.kind == Kind::Row || node.kind == Kind::Fraction ? operand(node, in_script)
                                                                     : spell(node, in_script);
    }

    std::string script(const std::string& mark, const FormulaNode& node) const {
        if (node.empty()) return "";
        const std::string text = spell(node, true);
        // Stored answers are matched by this wording, in which the bytes of "−" count one by one.
        bool bracketed = text.find_first_of(" +/−-_^") != std::string::npos;
        if (is_tex_) {
            const bool has_sign = std::ranges::any_of(node.parts, [](const FormulaNode& part) {
                return part.role == Role::Binary || part.role == Role::Relation || part.role == Role::Punctuation;
            });
            bracketed = (has_sign || text.find_first_of(" /-_^") != std::string::npos || text.starts_with("−")) &&
                        !(text.starts_with('(') && text.find(')') == text.size() - 1);
        }
        return mark + (bracketed ? "(" + text + ")" : text);
    }

    static std::string accented(const std::string& accent, const std::string& text) {
        static const std::map<std::string, std::string> names{
            {"^", "hat"}, {"~", "tilde"}, {"¯", "bar"}, {"→", "vec"}, {"˙", "dot"}};
        const auto name = names.find(accent);
        if (name == names.end()) return accent == "_" ? text : "(" + text + ")";
        return name->second + "(" + text + ")";
    }

    std::string table(const FormulaNode& node) const {
        std::vector<std::string> lines;
        for (const FormulaNode& line : node.parts) {
            std::vector<std::string> cells;
            for (const FormulaNode& cell : line.parts) cells.push_back(spell(cell));
            lines.emplace_back(trimmed(joined(cells, node.text == "rl" ? " " : ", ")));
        }
        return joined(lines, "; ");
    }

    bool is_tex_;
};

}  // namespace

std::string plain_text(const TexFormula& formula) {
    return FormulaSpeller(formula.is_tex).spell(formula.root);
}

std::vector<std::string> terms_in(const FormulaNode& node) {
    std::vector<std::string> terms;
    if (!node.term.empty()) terms.push_back(node.term);
    for (const FormulaNode& part : node.parts) {
        for (std::string& term : terms_in(part)) terms.push_back(std::move(term));
    }
    return terms;
}

std::string styled_text(const FormulaNode& symbol) {
    if (!symbol.is_word && symbol.text == "-") return "−";
    if (!symbol.is_word && symbol.text == "*") return "∗";
    if (!symbol.is_word && symbol.text == "·") return "⋅";
    std::string styled;
    for (std::size_t at = 0; at < symbol.text.size();)
        styled += to_utf8(styled_character(next_character(symbol.text, at), symbol.font));
    return styled;
}

bool may_break_between(const FormulaNode& before, const FormulaNode& after) {
    using Role = FormulaNode::Role;
    if (after.role == Role::Relation || after.role == Role::Closing || after.role == Role::Punctuation) return false;
    return before.role == Role::Relation || before.role == Role::Binary || before.role == Role::Punctuation ||
           before.ems >= 1 || (after.spaces > 0 && before.is_word && after.role != Role::Binary);
}

float typed_room(const FormulaNode& before, const FormulaNode& after, bool is_tex) {
    using Role = FormulaNode::Role;
    if (after.spaces == 0) return 0;
    const float wider = is_tex ? 0 : 0.3F * static_cast<float>(after.spaces - 1);
    const bool touch = (before.role == Role::Ordinary || before.role == Role::Closing) &&
                       (after.role == Role::Ordinary || after.role == Role::Opening) &&
                       before.kind != FormulaNode::Kind::Space && after.kind != FormulaNode::Kind::Space &&
                       !before.text.ends_with(' ') && !after.text.starts_with(' ');
    if (!touch) return wider + (!is_tex && before.role == Role::Punctuation ? 0.15F : 0);
    if (is_tex) return before.is_word && after.is_word ? 0.3F : before.is_word || after.is_word ? 0.17F : 0;
    return wider + (before.is_word || after.is_word ? 0.3F : 0.17F);
}

}  // namespace blockscope
