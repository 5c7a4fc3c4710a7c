#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/draw/text/prose.h"
#include "app/figures/cost/cost_figures.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Sets formulas as spans, with each symbol and its number explained on hover.
class FormulaSetter {
public:
    FormulaSetter(const Canvas& canvas, const CostFormulas& formulas, float size)
        : palette_(canvas.palette), formulas_(formulas), style_(canvas.body().sized(size)) {}

    std::vector<Span> name(const Formula& formula) const {
        std::vector<Span> spans;
        add_symbol(spans, formula.name, style_.bold(), std::nullopt);
        return spans;
    }

    std::vector<Span> with_symbols(const Formula& formula) const {
        return sum(formula, "\u202F·\u202F", [&](std::vector<Span>& spans, const Factor& factor) {
            add_symbol(spans, factor.symbol.empty() ? grouped(factor.value) : factor.symbol, style_.in(colour(factor)),
                       explanation(factor));
        });
    }

    std::vector<Span> with_numbers(const Formula& formula) const {
        if (formula.terms.empty()) return {};
        std::vector<Span> spans = sum(formula, "\u00A0×\u00A0", [&](std::vector<Span>& into, const Factor& factor) {
            into.push_back({grouped(factor.value), style_.in(colour(factor)), explanation(factor)});
        });
        spans.push_back({" =\u00A0", style_.in(palette_.soft_ink)});
        spans.push_back({grouped(formula.result), style_.bold()});
        return spans;
    }

    /// One entry for each symbol: "L: layers in one pass".
    std::vector<std::vector<Span>> glossary(const std::vector<const Formula*>& formulas) const {
        std::map<std::string, const Factor*> symbols;
        for (const Formula* formula : formulas) {
            for (const auto& term : formula->terms) {
                for (const Factor& factor : term) symbols.emplace(lower_case(factor.symbol), &factor);
            }
        }
        std::vector<std::vector<Span>> entries;
        for (const auto& [key, factor] : symbols) {
            if (key.empty()) continue;
            std::vector<Span>& spans = entries.emplace_back();
            add_symbol(spans, factor->symbol, style_.in(colour(*factor)).bold(), explanation(*factor));
            spans.push_back({": " + factor->meaning, style_.in(palette_.soft_ink)});
        }
        return entries;
    }

private:
    template <class Add>
    std::vector<Span> sum(const Formula& formula, const char* times, const Add& add) const {
        const TextStyle sign = style_.in(palette_.soft_ink);
        std::vector<Span> spans{{formula.terms.empty() ? "=\u00A00" : "=\u00A0", sign}};
        for (const auto& term : formula.terms) {
            if (&term != &formula.terms.front()) spans.push_back({" +\u00A0", sign});
            for (const Factor& factor : term) {
                if (&factor != &term.front()) spans.push_back({times, sign});
                add(spans, factor);
            }
            if (formula.bits_to_bytes) spans.push_back({"\u00A0÷\u00A08", sign});
        }
        return spans;
    }

    /// The letters after a capital and "_" are a subscript. Other names, such as kv_heads, are settings' keys.
    static void add_symbol(std::vector<Span>& spans, std::string_view symbol, const TextStyle& style,
                           const std::optional<Hit>& hit) {
        const std::size_t mark = symbol.find('_');
        if (mark == std::string_view::npos || symbol[mark - 1] < 'A' || symbol[mark - 1] > 'Z')
            return spans.push_back({std::string(symbol), style, hit});
        const std::size_t end = std::min(symbol.find_first_of("() ", mark), symbol.size());
        spans.push_back({std::string(symbol.substr(0, mark)), style, hit});
        spans.push_back({std::string(symbol.substr(mark + 1, end - mark - 1)), style, hit, Span::Script::Sub});
        if (end < symbol.size()) add_symbol(spans, symbol.substr(end), style, hit);
    }

    Colour colour(const Factor& factor) const {
        const std::string& symbol = factor.symbol;
        if (symbol == "P_attn" || symbol.starts_with("A")) return palette_.attention;
        return symbol == "P_ffn" || symbol == "P_experts" || symbol == "P_chosen" ? palette_.ffn : palette_.ink;
    }

    std::optional<Hit> explanation(const Factor& factor) const {
        if (factor.meaning.empty()) return std::nullopt;
        if (factor.symbol.empty()) return Hit{{}, factor.meaning};
        std::string tip = fmt::format("{} = {}: {}.", factor.symbol, grouped(factor.value), factor.meaning);
        for (const Formula& definition : formulas_.definitions) {
            if (definition.name == factor.symbol && definition.result == factor.value)
                tip += fmt::format("\n= {}\n= {}", definition.with_symbols(), definition.with_numbers());
        }
        return Hit{{}, tip};
    }

    const Palette& palette_;
    const CostFormulas& formulas_;
    TextStyle style_;
};

void cut_symbol_key(Canvas& canvas, Rect& area, const std::vector<std::vector<Span>>& entries) {
    canvas.fill(area.cut_top(1, 5), canvas.palette.rule);
    const auto columns = static_cast<std::size_t>(std::clamp(area.w / 270, 1.0F, 4.0F));
    const std::size_t rows = (entries.size() + columns - 1) / columns;
    Rect rest = area;
    float bottom = area.y;
    for (std::size_t first = 0; first < entries.size(); first += rows) {
        Rect column = rest.cut_left(area.w / static_cast<float>(columns) - 10, 10);
        for (std::size_t i = first; i < std::min(first + rows, entries.size()); ++i)
            cut_paragraph(canvas, column, entries[i], 0);
        bottom = std::max(bottom, column.y);
    }
    area.cut_top(bottom - area.y, 4);
    cut_paragraph(
        canvas, area,
        {{"A multiply-add is 2 FLOPs. Norms, softmax, activations and look-ups are not counted.", canvas.tick()}}, 0);
}

}  // namespace

void cut_cost_formulas(Canvas& canvas, Rect& area, const CostReport& report, bool in_full) {
    const CostFormulas& formulas = report.formulas;
    std::vector<const Formula*> shown{&formulas.parameters, &formulas.decode_flops};
    // Last defined first, so that each follows the formula that uses it.
    for (std::size_t i = formulas.definitions.size(); in_full && i > 0; --i)
        shown.push_back(&formulas.definitions[i - 1]);
    shown.push_back(&formulas.cache_bytes);
    if (in_full && report.cost.peak_cache_bytes != report.cost.cache_bytes) shown.push_back(&formulas.peak_cache_bytes);

    const float size = in_full && area.w > 700 ? 13.5F : 12.5F;
    const FormulaSetter setter(canvas, formulas, size);
    const TextStyle name_style = canvas.body().sized(size).bold();
    float name_width = 0;
    for (const Formula* formula : shown) name_width = std::max(name_width, canvas.width(formula->name, name_style));

    for (const Formula* formula : shown) {
        // A narrow figure gives the numbers the whole width.
        const bool aligned = area.w > 600;
        Rect side = area;
        draw_prose(canvas, side, setter.name(*formula));
        side.cut_left(aligned ? name_width : canvas.width(formula->name, name_style), 6);
        cut_paragraph(canvas, side, setter.with_symbols(*formula), 0);
        if (!aligned) side = {area.x + 10, side.y, area.w - 10, side.h};
        cut_paragraph(canvas, side, setter.with_numbers(*formula), in_full ? 5 : 7);
        area.cut_top(side.y - area.y);
    }
    if (in_full) cut_symbol_key(canvas, area, FormulaSetter(canvas, formulas, 11.5F).glossary(shown));
}

}  // namespace blockscope
