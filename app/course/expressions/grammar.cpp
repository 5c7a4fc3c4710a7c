// The grammar of expressions. PEGTL is slow to compile, so no header includes it.
#include <fmt/core.h>

#include <tao/pegtl.hpp>

#include "app/course/expressions/syntax.h"
#include "app/course/expressions/syntax_errors.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {
namespace grammar {

namespace peg = tao::pegtl;
using Kind = Syntax::Kind;

// These rules build the tree, by the actions further down. No rule fails once one of them has matched within it, so
// nothing has to be undone.

/// Begins a node.
template <Kind, class Token>
struct Begin : peg::seq<Token> {};
/// Begins a node whose first operand is the node before it.
template <Kind, class Token>
struct Infix : peg::seq<Token> {};
/// Makes the last node an operand of the one before it.
struct Attach : peg::success {};
template <class Token>
struct Open : peg::seq<Token> {};
struct Close : peg::success {};
template <Needed>
struct Refuse : peg::success {};

template <class Rule, Needed What>
struct Need : peg::sor<Rule, Refuse<What>> {};
/// All recursion goes through this rule, which limits its depth.
template <class Opening, class... Rules>
struct Nested : peg::seq<Open<Opening>, Rules..., Close> {};

struct Blanks : peg::star<peg::sor<peg::range<'\x01', '\r'>, peg::utf8::one<U' ', U'\u00a0'>>> {};
template <class Rule>
struct Value : peg::seq<Blanks, Need<Rule, Needed::Value>> {};
template <class Rule>
struct Operand : peg::seq<Value<Rule>, Attach> {};

struct Expression;
struct Whole : peg::seq<Value<Expression>, Need<peg::eof, Needed::End>> {};

struct Digits : peg::plus<peg::digit> {};
struct Mantissa
    : peg::sor<peg::seq<Digits, peg::opt<peg::one<'.'>, peg::opt<Digits>>>, peg::seq<peg::one<'.'>, Digits>> {};
struct Exponent : peg::seq<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, Digits> {};
struct Truth : peg::sor<peg::keyword<'t', 'r', 'u', 'e'>, peg::keyword<'f', 'a', 'l', 's', 'e'>> {};
using Number = Begin<Kind::Number, peg::sor<peg::seq<Mantissa, peg::opt<Exponent>>, Truth>>;

// A text ends at its first closing quote and a value in it at the first closing brace. There are no escapes.
template <char End>
struct UpTo : peg::until<peg::at<peg::one<End>>> {};
struct InBraces : peg::rematch<peg::seq<peg::not_at<peg::one<'{'>>, UpTo<'}'>>, Whole> {};
struct Braces : Nested<peg::one<'{'>, Need<InBraces, Needed::SingleBraces>, peg::one<'}'>> {};
struct Pieces : peg::star<peg::sor<Begin<Kind::Words, peg::plus<peg::not_one<'{'>>>, Braces>, Attach> {};
template <char Quote>
struct Text : Nested<Begin<Kind::Text, peg::one<Quote>>, Need<peg::rematch<UpTo<Quote>, Pieces>, Needed::ClosingQuote>,
                     peg::one<Quote>> {};

struct And : peg::sor<peg::keyword<'a', 'n', 'd'>, peg::two<'&'>> {};
struct Or : peg::sor<peg::keyword<'o', 'r'>, peg::two<'|'>> {};
struct Minus : peg::utf8::one<U'-', U'−', U'–'> {};

struct Name : peg::seq<peg::not_at<peg::sor<And, Or>>, peg::identifier> {};
struct Arguments : peg::sor<peg::at<peg::one<')'>>, peg::list<Operand<Expression>, peg::one<','>>> {};
struct Call : peg::seq<Begin<Kind::Call, peg::seq<Name, peg::at<Blanks, peg::one<'('>>>>, Blanks,
                       Nested<peg::one<'('>, Blanks, Arguments, Need<peg::one<')'>, Needed::NextArgument>>> {};
struct Brackets : Nested<peg::one<'('>, Value<Expression>, Need<peg::one<')'>, Needed::ClosingBracket>> {};
struct Atom : peg::seq<peg::sor<Number, Text<'"'>, Text<'\''>, Brackets, Call, Begin<Kind::Name, Name>>, Blanks> {};

// From the tightest operator to the loosest. −2^2 is −4, and 2^3^2 is 2^9.
struct Signed;
struct Power : peg::seq<Atom, peg::opt<Nested<Infix<Kind::Power, peg::one<'^'>>, Operand<Signed>>>> {};
struct Sign : peg::sor<Begin<Kind::Negative, Minus>, Begin<Kind::Positive, peg::one<'+'>>> {};
struct Signed : peg::if_then_else<Sign, Operand<Power>, Power> {};

template <class Tighter, class... Operators>
struct LeftToRight : peg::seq<Tighter, peg::star<peg::sor<Operators...>, Operand<Tighter>>> {};
struct Product : LeftToRight<Signed, Infix<Kind::Multiply, peg::utf8::one<U'*', U'×'>>,
                             Infix<Kind::Divide, peg::utf8::one<U'/', U'÷'>>> {};
struct Sum : LeftToRight<Product, Infix<Kind::Add, peg::one<'+'>>, Infix<Kind::Subtract, Minus>> {};
struct Comparison : LeftToRight<Sum, Infix<Kind::LessOrEqual, peg::string<'<', '='>>, Infix<Kind::Less, peg::one<'<'>>,
                                Infix<Kind::GreaterOrEqual, peg::string<'>', '='>>, Infix<Kind::Greater, peg::one<'>'>>,
                                Infix<Kind::Equal, peg::two<'='>>, Infix<Kind::NotEqual, peg::string<'!', '='>>> {};
struct Conjunction : LeftToRight<Comparison, Infix<Kind::And, And>> {};
struct Disjunction : LeftToRight<Conjunction, Infix<Kind::Or, Or>> {};
struct Branches : Nested<Infix<Kind::Conditional, peg::one<'?'>>, Operand<Expression>,
                         Need<peg::one<':'>, Needed::Colon>, Operand<Expression>> {};
struct Expression : peg::seq<Disjunction, peg::opt<Branches>> {};

struct TreeBuilder {
    std::string_view expression;
    /// The nodes that have no parent yet.
    std::vector<Syntax> nodes;
    std::vector<std::string_view> openings;

    Syntax take_last() {
        Syntax last = std::move(nodes.back());
        nodes.pop_back();
        return last;
    }

    double number(std::string_view token) const {
        if (token == "true" || token == "false") return token == "true" ? 1 : 0;
        if (const std::optional<double> value = parse_real(token)) return *value;
        throw error_at(expression, token, fmt::format("The number {} is too large or too small.", token));
    }
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <Kind NodeKind, class Token>
struct Action<Begin<NodeKind, Token>> {
    static void apply(const auto& input, TreeBuilder& tree) {
        const std::string_view token = input.string_view();
        tree.nodes.push_back({NodeKind, token, NodeKind == Kind::Number ? tree.number(token) : 0});
    }
};

template <Kind NodeKind, class Token>
struct Action<Infix<NodeKind, Token>> {
    static void apply(const auto& input, TreeBuilder& tree) {
        Syntax node{NodeKind, input.string_view()};
        node.operands.push_back(tree.take_last());
        tree.nodes.push_back(std::move(node));
    }
};

template <>
struct Action<Attach> {
    static void apply0(TreeBuilder& tree) {
        Syntax operand = tree.take_last();
        tree.nodes.back().operands.push_back(std::move(operand));
    }
};

template <class Token>
struct Action<Open<Token>> {
    static void apply(const auto& input, TreeBuilder& tree) {
        // Room for the 64 brackets of a typed answer, with a power in each.
        constexpr std::size_t deepest = 150;
        if (tree.openings.size() == deepest) {
            throw error_at(tree.expression, input.string_view(),
                           fmt::format("Brackets, powers and conditions may go {} deep at most.", deepest));
        }
        tree.openings.push_back(input.string_view());
    }
};

template <>
struct Action<Close> {
    static void apply0(TreeBuilder& tree) { tree.openings.pop_back(); }
};

template <Needed What>
struct Action<Refuse<What>> {
    static void apply(const auto& input, TreeBuilder& tree) {
        throw syntax_error(tree.expression, std::string_view(input.begin(), input.input().end()),
                           tree.openings.empty() ? tree.expression : tree.openings.back(), What);
    }
};

}  // namespace grammar
}  // namespace

Syntax parse_expression(std::string_view expression) {
    grammar::TreeBuilder tree{trimmed(expression)};
    if (tree.expression.empty()) throw InputError("The expression is empty.");
    tao::pegtl::memory_input<> input(tree.expression.data(), tree.expression.size(), "");
    tao::pegtl::parse<grammar::Whole, grammar::Action>(input, tree);
    return tree.take_last();
}

}  // namespace blockscope
