#include "app/course/worksheet/mathml.h"

#include <fmt/core.h>

#include "app/course/answers/typed_text.h"
#include "engine/text/markup.h"

namespace blockscope {
namespace {

class MathmlWriter {
public:
    explicit MathmlWriter(const TexFormula& formula) : formula_(formula) {}

    std::string write(bool on_own_line) const {
        const std::string opening = on_own_line ? R"(<math displaystyle="true">)" : "<math>";
        const std::vector<Node>& parts = formula_.root.parts;
        std::string all = opening;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            all += room_before(parts, i);
            // Browsers do not break a line inside one element.
            if (i > 0 && may_break_between(parts[i - 1], parts[i])) all += "</math><wbr>" + opening;
            all += element(parts[i]);
        }
        return all + "</math>";
    }

private:
    using Node = FormulaNode;
    using Kind = Node::Kind;
    using Role = Node::Role;

    static std::string space(float ems) {
        return ems > 0 ? fmt::format(R"(<mspace width="{:.2f}em"></mspace>)", ems) : "";
    }

    std::string room_before(const std::vector<Node>& parts, std::size_t i) const {
        if (i == 0) return "";
        const bool beside_name = (parts[i - 1].role == Role::Operator && parts[i].kind != Kind::Fenced &&
                                  (parts[i].role == Role::Ordinary || parts[i].role == Role::Operator)) ||
                                 (parts[i].role == Role::Operator && parts[i - 1].role == Role::Ordinary);
        return space(typed_room(parts[i - 1], parts[i], formula_.is_tex) + (beside_name ? 0.17F : 0));
    }

    static std::string symbol(const Node& node) {
        const std::string text = with_replaced(escape_markup(styled_text(node)), " ", "\u00a0");
        if (node.is_large) return R"(<mo lspace="0" rspace="0">)" + text + "</mo>";
        if (node.role == Role::Operator) return R"(<mo lspace="0" rspace="0" movablelimits="true">)" + text + "</mo>";
        if (node.role != Role::Ordinary) {
            const bool between = node.role == Role::Binary || node.role == Role::Relation;
            return fmt::format(R"(<mo stretchy="false"{}>{}</mo>)", between ? R"( form="infix")" : "", text);
        }
        if (!node.text.empty() && node.text[0] >= '0' && node.text[0] <= '9') return "<mn>" + text + "</mn>";
        return (node.font == Node::Font::Upright && !node.is_word ? R"(<mi mathvariant="normal">)"
                : node.is_word                                    ? "<mtext>"
                                                                  : "<mi>") +
               text + (node.is_word ? "</mtext>" : "</mi>");
    }

    std::string scripts(const Node& node) const {
        const bool below = !node.parts[1].empty();
        const bool above = !node.parts[2].empty();
        if (!below && !above) return element(node.parts[0]);
        const std::string_view tag = node.parts[0].takes_limits ? (!above  ? "munder"
                                                                   : below ? "munderover"
                                                                           : "mover")
                                                                : (!above  ? "msub"
                                                                   : below ? "msubsup"
                                                                           : "msup");
        return fmt::format("<{0}>{1}{2}{3}</{0}>", tag, element(node.parts[0]), below ? element(node.parts[1]) : "",
                           above ? element(node.parts[2]) : "");
    }

    std::string accented(const Node& node) const {
        const std::string inside = element(node.parts[0]);
        if (node.text == "¯" || node.text == "_")
            return fmt::format(R"(<mrow class="{}">{}</mrow>)", node.text == "_" ? "underline" : "overline", inside);
        if (node.text == "⏟") return "<munder>" + inside + "<mo>⏟</mo></munder>";
        const std::string sign = node.text == "^"   ? "ˆ"
                                 : node.text == "~" ? "˜"
                                 : node.text == "→" ? "\u20d7"
                                                    : node.text;
        return fmt::format(R"(<mover accent="true">{}<mo>{}</mo></mover>)", inside, sign);
    }

    std::string table(const Node& node) const {
        std::string all = node.is_large ? R"(<mtable displaystyle="true">)" : "<mtable>";
        for (const Node& line : node.parts) {
            all += "<mtr>";
            for (std::size_t i = 0; i < line.parts.size(); ++i) {
                all += fmt::format(R"(<mtd class="{}{}">{}</mtd>)", node.text[i % node.text.size()],
                                   node.text == "rl" ? " tight" : "", element(line.parts[i]));
            }
            all += "</mtr>";
        }
        return all + "</mtable>";
    }

    std::string element(const Node& node) const {
        const auto part = [&](std::size_t i) { return element(node.parts[i]); };
        const auto fence = [&](const std::string& sign, std::string_view form) {
            if (sign.empty()) return std::string();
            const std::string size = node.ems > 0 ? fmt::format(R"( minsize="{:.1f}em")", node.ems) : "";
            return fmt::format(R"(<mo stretchy="true" form="{}"{}>{}</mo>)", form, size, sign);
        };
        switch (node.kind) {
            case Kind::Row: {
                if (node.parts.size() == 1) return part(0);
                std::string all = "<mrow>";
                for (std::size_t i = 0; i < node.parts.size(); ++i) all += room_before(node.parts, i) + part(i);
                return all + "</mrow>";
            }
            case Kind::Symbol: return symbol(node);
            case Kind::Space: return node.ems > 0 ? space(node.ems) : "<mspace></mspace>";
            case Kind::Fraction:
                return (node.is_large ? R"(<mfrac displaystyle="true">)" : "<mfrac>") + part(0) + part(1) + "</mfrac>";
            case Kind::Binomial: return R"(<mfrac linethickness="0">)" + part(0) + part(1) + "</mfrac>";
            case Kind::Root:
                return node.parts[1].empty() ? "<msqrt>" + part(0) + "</msqrt>"
                                             : "<mroot>" + part(0) + part(1) + "</mroot>";
            case Kind::Scripts: return scripts(node);
            case Kind::Fenced:
                return "<mrow>" + fence(node.text, "prefix") + part(0) + fence(node.closing, "postfix") + "</mrow>";
            case Kind::Accent: return accented(node);
            case Kind::Table: return table(node);
        }
        return "";
    }

    const TexFormula& formula_;
};

}  // namespace

std::string formula_mathml(const TexFormula& formula, bool on_own_line) {
    return MathmlWriter(formula).write(on_own_line);
}

}  // namespace blockscope
