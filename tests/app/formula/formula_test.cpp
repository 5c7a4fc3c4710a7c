#include "app/formula/formula.h"

#include "app/draw/text/formula_layout.h"
#include "app/draw/text/prose.h"
#include "support/catch.h"

namespace blockscope {
namespace {

std::string formula_in_words(std::string_view source) {
    const TexFormula formula = parse_formula(source);
    return formula.problem.empty() ? plain_text(formula) : formula.problem;
}

FormulaBox formula_set(const Canvas& canvas, std::string_view source, bool on_own_line = true) {
    const std::vector<FormulaBox> pieces = lay_out_formula(canvas, parse_formula(source), {canvas.body(), on_own_line});
    REQUIRE(pieces.size() == 1);
    return pieces[0];
}

FormulaBox::Glyphs glyphs_reading(const FormulaBox& box, std::string_view text) {
    const auto found = std::ranges::find(box.glyphs, text, &FormulaBox::Glyphs::text);
    REQUIRE(found != box.glyphs.end());
    return *found;
}

}  // namespace

TEST_CASE("TeX reads as plain text with the brackets that its layout stood for", "[formula]") {
    const std::vector<std::pair<std::string, std::string>> rows{
        {R"(\mathrm{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V)", "softmax((QK^⊤)/√d_k)V"},
        {R"(\frac{e^{z_i}}{\sum_j e^{z_j}})", "e^(z_i)/(∑_j e^(z_j))"},
        {R"(\frac{a+b}{2} \leq \frac12)", "(a + b)/2 ≤ 1/2"},
        {R"(2\frac{1}{3})", "2(1/3)"},
        {R"(\frac{\frac{a}{b}}{c})", "(a/b)/c"},
        {R"(-\log p \approx \hat{y}\cdot\alpha)", "-log p ≈ hat(y) · α"},
        {R"(\sqrt{x+1} \in \mathbb{R}^{n \times d})", "√(x + 1) ∈ ℝ^(n×d)"},
        {R"(\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix})", "[1, 2; 3, 4]"},
        {R"(\sqrt{x}^2 \neq \sqrt{x^2})", "(√x)^2 ≠ √x^2"},
        {R"(\sqrt [3]{x})", "(3)√x"},
        {R"(\pi = √{x+1})", "π = √(x + 1)"},
        {R"(\pi = [[1, 2], [3, 4]])", "π = [[1, 2], [3, 4]]"},
        {R"(\pi \\[-2pt] b \\[10.25em] c \\[2n])", "π; b; c; [2n]"},
        {R"(\begin{array}{c c} a & b \end{array})", "a, b"},
        {R"(x \text{ if } y)", "x if y"}};
    for (const auto& [source, words] : rows) CHECK(formula_in_words(source) == words);
}

TEST_CASE("A formula without TeX reads as it did in 0.1.0", "[formula]") {
    const std::vector<std::pair<std::string, std::string>> rows{
        {"x_1 + d^{−1/2}", "x_1 + d^(−1/2)"},
        {"x' = x + [[attention|Attn]]([[norm|N]]_1(x))", "x′ = x + Attn(N_1(x))"},
        {"    * KV heads * head width", "    · KV heads · head width"},
        {"P_{stack} + W_up^2 ÷ √w", "P_stack + W_up^2 ÷ √w"},
        {"x^2_i ∈ {1, 2} & 50%", "x^2_i ∈ {1, 2} & 50%"},
        {R"(a\_b \^ \{ \$ \\)", R"(a_b ^ { $ \)"}};
    for (const auto& [source, words] : rows) CHECK(formula_in_words(source) == words);
    CHECK(terms_in(parse_formula(R"(\frac{[[head 2]]}{\sqrt{[[width|d]]}})").root) ==
          std::vector<std::string>{"head 2", "width"});
}

TEST_CASE("A formula that cannot be set says why", "[formula]") {
    const std::vector<std::pair<std::string, std::string>> rows{
        {R"(\fracc{a}{b})", R"(no command \fracc. Did you mean "\frac"?)"},
        {R"(\frac{a}{b)", "a { with no }"},
        {"a}", "a } with no {"},
        {R"(\frac{a})", R"(missing after \frac)"},
        {R"(\left( a)", R"(\left with no \right)"},
        {R"(\begin{tikzpicture}\end{tikzpicture})", "no environment \"tikzpicture\""},
        {R"(\begin{cases} a \end{matrix})", R"(no \end{cases})"},
        {std::string(33, '{') + std::string(33, '}'), "nest 32 deep"},
        {std::string(4001, 'x'), "4,000 bytes"}};
    for (const auto& [source, words] : rows) CHECK_THAT(parse_formula(source).problem, Catch::Contains(words));
    CHECK(parse_formula(std::string(32, '{') + std::string(32, '}')).problem.empty());
}

TEST_CASE("Fractions stack, roots have a bar, and limits go under their sign", "[formula]") {
    const Fonts fonts;
    const Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 500, 500});
    const FormulaBox fraction = formula_set(canvas, R"(\frac{1}{\sqrt{2}})");
    REQUIRE(fraction.rules.size() == 2);
    const Rect root_bar = fraction.rules[0].rect;
    const Rect bar = fraction.rules[1].rect;
    const FormulaBox::Glyphs two = glyphs_reading(fraction, "2");
    CHECK(glyphs_reading(fraction, "1").at.y < bar.y);
    CHECK(bar.bottom() < root_bar.y);
    CHECK(root_bar.bottom() < two.at.y - 0.66F * two.size);
    CHECK((root_bar.x < two.at.x && root_bar.right() > two.at.x + two.size / 2));

    for (const bool on_own_line : {true, false}) {
        const FormulaBox sum = formula_set(canvas, R"(\sum_1^9)", on_own_line);
        const FormulaBox::Glyphs sign = glyphs_reading(sum, "∑");
        CHECK((glyphs_reading(sum, "1").at.x < sign.at.x + sign.size * 0.7F) == on_own_line);
        CHECK(glyphs_reading(sum, "9").at.y < glyphs_reading(sum, "1").at.y);
    }
}

TEST_CASE("A wide formula wraps or shrinks to its line, and a tall one makes room", "[formula]") {
    const Fonts fonts;
    for (const char* source :
         {"a + b + c + d + e + f + g + h + i + j + k", R"(\frac{a + b + c + d + e + f + g + h}{2})"}) {
        Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 500, 500});
        std::vector<Span> spans;
        std::size_t glyphs = 0;
        for (const FormulaBox& piece : lay_out_formula(canvas, parse_formula(source), {canvas.body(), true})) {
            spans.push_back({.style = canvas.body(), .formula = std::make_shared<FormulaBox>(piece)});
            glyphs += piece.glyphs.size();
        }
        REQUIRE(prose_width(canvas, spans) > 150);
        const float height = draw_prose(canvas, {0, 0, 120, 500}, spans);
        for (const auto& mark : canvas.drawing.marks) {
            const auto* text = std::get_if<Drawing::Text>(&mark);
            if (text == nullptr) continue;
            --glyphs;
            CHECK(text->at.x + canvas.width(text->text, text->style) <= 120.5F);
            CHECK((text->at.y > 0 && text->at.y < height));
        }
        CHECK(glyphs == 0);
    }
}

}  // namespace blockscope
