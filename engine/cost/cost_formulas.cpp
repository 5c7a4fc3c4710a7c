#include "engine/cost/cost_formulas.h"

#include "engine/base/text.h"
#include "engine/cost/layer_counts.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

using FormulaTerms = std::vector<std::vector<Factor>>;

Factor plain_factor(Index number) {
    return {"", number, ""};
}

Formula evaluated(std::string name, FormulaTerms terms) {
    Index sum = 0;
    for (const auto& term : terms) {
        Index product = 1;
        for (const Factor& factor : term) product = checked_product(product, factor.value);
        sum = checked_sum(sum, product);
    }
    return {std::move(name), std::move(terms), false, sum};
}

template <class Write>
std::string written_out(const Formula& formula, std::string_view times, const Write& write) {
    std::vector<std::string> products;
    for (const auto& term : formula.terms) {
        std::vector<std::string> factors;
        for (const Factor& factor : term) factors.push_back(write(factor));
        products.push_back(joined(factors, times) + (formula.bits_to_bytes ? " ÷ 8" : ""));
    }
    return products.empty() ? "0" : joined(products, " + ");
}

/// Layers that share a term of a formula.
struct LayerKind {
    /// Of their count's symbol, where a model has several kinds.
    std::string suffix;
    std::string meaning;
    /// All but their count, and where among them that stands.
    std::vector<Factor> factors;
    Index count_at = 0;
    Index count = 0;
};

class FormulaWriter {
public:
    explicit FormulaWriter(const CostQuery& query) : query_(query) {}

    CostFormulas write() {
        formulas_.parameters = parameters();
        formulas_.decode_flops = decode_flops();
        formulas_.cache_bytes = cache("cache bytes", query_.plan.cache != CachePolicy::PerPass);
        formulas_.peak_cache_bytes = cache("peak cache bytes", false);
        return std::move(formulas_);
    }

private:
    Factor define(const std::string& symbol, std::string meaning, FormulaTerms terms) {
        return {symbol, formulas_.definitions.emplace_back(evaluated(symbol, std::move(terms))).result,
                std::move(meaning)};
    }

    /// A term for each kind of layer, with the count of that kind first. Layers with the same numbers are one kind, and
    /// if all are, their count keeps its plain symbol.
    template <class Describe>
    FormulaTerms by_kind(const Factor& all, Index LayerGroup::*count, const Describe& describe) const {
        std::vector<LayerKind> kinds;
        for (const LayerGroup& group : groups_) {
            if (group.*count == 0) continue;
            LayerKind kind = describe(group.spec);
            auto same = std::ranges::find_if(kinds, [&](const LayerKind& other) {
                return std::ranges::equal(other.factors, kind.factors, {}, &Factor::value, &Factor::value);
            });
            if (same == kinds.end()) same = kinds.insert(same, std::move(kind));
            same->count += group.*count;
        }
        FormulaTerms terms;
        for (LayerKind& kind : kinds) {
            const Factor own{fmt::format("{}_{}", count == &LayerGroup::once ? "L_once" : "L", kind.suffix), kind.count,
                             kind.meaning};
            kind.factors.insert(kind.factors.begin() + kind.count_at,
                                kinds.size() > 1 ? own : Factor{all.symbol, kind.count, all.meaning});
            terms.push_back(std::move(kind.factors));
        }
        return terms;
    }

    LayerKind stored_kind(const Spec& layer) const {
        std::vector<std::string> words;
        if (spec_.has_experts()) words.emplace_back(layer.has_experts() ? "experts" : "dense");
        if (layer.shares_norm() != spec_.shares_norm()) words.emplace_back("serial");
        const std::string suffix = words.empty() ? "layer" : joined(words, "_");
        const std::string meaning = (words.empty() ? "the usual" : joined(words, ", ")) + " layers";
        return {suffix, meaning, {{"P_" + suffix, layer_parameters(layer), "one layer's matrices, biases and norms"}}};
    }

    LayerKind context_kind(const Spec& layer, std::vector<Factor> factors, Index count_at, Index tokens_at) const {
        const Index tokens = tokens_looked_at(query_, layer);
        const bool is_one_of_two = tokens < query_.context && !spec_.full_layers.empty();
        factors.insert(factors.begin() + tokens_at, {is_one_of_two ? "window" : "t", tokens, "tokens looked at"});
        if (tokens < query_.context) return {"window", "layers with a window", std::move(factors), count_at};
        return {"full", "layers that see every token", std::move(factors), count_at};
    }

    Formula parameters() const {
        const Factor stored =
            spec_.distinct_layers() > spec_.layers ? Factor{"(L + L_once)", 0, "all layers"} : layers_;
        FormulaTerms terms =
            by_kind(stored, &LayerGroup::stored, [this](const Spec& layer) { return stored_kind(layer); });
        if (spec_.adapter) terms.push_back({plain_factor(2), width_, width_});
        terms.push_back({vocabulary_, width_});
        if (!spec_.tied_head) terms.back().insert(terms.back().begin(), plain_factor(2));
        if (spec_.positions == Positions::Learned) {
            terms.push_back({{"positions", spec_.max_positions, "learned positions"}, width_});
        }
        const Index rest = checked_sum(stream_norm_parameters(spec_), spec_.biases.head ? spec_.vocabulary : 0,
                                       spec_.exit_gate ? checked_sum(spec_.width, 1) : 0);
        terms.push_back({{"P_rest", rest, "the final norm, and any head bias or exit gate"}});
        return evaluated("parameters", std::move(terms));
    }

    /// The matrix entries that a token meets in `all` layers.
    FormulaTerms layer_matrices(const Factor& all, Index LayerGroup::*count, const Factor& attention,
                                const Factor& ffn) const {
        FormulaTerms terms = by_kind(all, count, [&](const Spec& layer) {
            if (!layer.has_experts()) return LayerKind{"dense", "layers with one FFN", {ffn}};
            return LayerKind{"experts",
                             "layers with experts",
                             {{"P_chosen", chosen_matrices(layer), "the router and the experts that one token uses"}}};
        });
        terms.insert(terms.begin(), {all, attention});
        return terms;
    }

    Formula decode_flops() {
        const Factor two = plain_factor(2);
        const Factor attention =
            spec_.has_latent()
                ? Factor{"P_attn", latent_matrices(spec_), "one layer's latent attention matrices"}
                : define("P_attn", "one layer's Q, output, K and V matrices",
                         {{two, width_, heads_, head_width_}, with_copies({two, width_, kv_heads_, head_width_})});
        const bool has_ffn =
            std::ranges::any_of(groups_, [](const LayerGroup& group) { return !group.spec.has_experts(); });
        const Factor ffn =
            !has_ffn
                ? Factor{}
                : define("P_ffn", "one FFN's matrices",
                         {{plain_factor(spec_.gated() ? 3 : 2), width_, {"f", spec_.ffn_width, "the FFN's width"}}});

        FormulaTerms stack_terms = layer_matrices(layers_, &LayerGroup::looped, attention, ffn);
        if (spec_.adapter) stack_terms.push_back({two, width_, width_});
        const Factor stack = define("P_stack", "the matrices of one pass", std::move(stack_terms));

        FormulaTerms all_terms{{stack}, {width_, vocabulary_}};
        if (once_.value > 0) {
            all_terms.push_back({define("P_once", "the prelude's and the coda's matrices",
                                        layer_matrices(once_, &LayerGroup::once, attention, ffn))});
        }
        const Factor all = define("P_matmul", "every matrix once, the output head included", std::move(all_terms));

        FormulaTerms terms{
            {two, all},
            {{"(R − 1)", spec_.loops - 1, "passes after the first"}, two, stack},
            {loops_, define("A(t)", "one pass's scores and mixing", context_flops(layers_, &LayerGroup::looped))}};
        if (once_.value > 0) {
            terms.push_back(
                {define("A_once(t)", "the prelude's and the coda's", context_flops(once_, &LayerGroup::once))});
        }
        for (auto& term : terms) {
            if (!query_.plan.use_cache) term.insert(term.begin(), {"t", query_.context, "tokens looked at"});
        }
        return evaluated("decode FLOPs", std::move(terms));
    }

    FormulaTerms context_flops(const Factor& all, Index LayerGroup::*count) const {
        const Factor columns{"(2·latent + rotary)", checked_sum(spec_.latent.cached_width(), spec_.latent.rank),
                             "columns scored and mixed for each token looked at"};
        const std::vector<Factor> factors = spec_.has_latent() ? std::vector{plain_factor(2), heads_, columns}
                                                               : std::vector{plain_factor(4), heads_, head_width_};
        return by_kind(all, count, [&](const Spec& layer) { return context_kind(layer, factors, 1, 1); });
    }

    std::vector<Factor> with_copies(std::vector<Factor> term) const {
        const Index copies = query_.plan.devices / spec_.kv_heads;
        if (copies > 1) term.push_back({"copies", copies, "devices that hold the same KV head"});
        return term;
    }

    FormulaTerms cached_values(const Factor& all, Index LayerGroup::*count) const {
        const Factor latent{"(latent + rotary)", spec_.latent.cached_width(), "values cached per token and layer"};
        return by_kind(all, count, [&](const Spec& layer) {
            if (spec_.has_latent()) return context_kind(layer, {latent}, 0, 1);
            return context_kind(layer, with_copies({plain_factor(2), kv_heads_, head_width_}), 1, 3);
        });
    }

    Formula cache(std::string name, bool shared) const {
        if (!query_.plan.use_cache) return {std::move(name)};
        FormulaTerms terms = cached_values(layers_, &LayerGroup::looped);
        for (auto& term : terms)
            term.insert(term.begin(), shared ? Factor{"", 1, "one cache, which the passes share"} : loops_);
        for (auto& term : cached_values(once_, &LayerGroup::once)) terms.push_back(std::move(term));
        Formula formula = evaluated(std::move(name), std::move(terms));
        formula.result = packed_bytes(formula.result, query_.cache_bits);
        formula.bits_to_bytes = query_.cache_bits % 8 != 0;
        const Factor size = formula.bits_to_bytes ? Factor{"bits", query_.cache_bits, "bits per value"}
                                                  : Factor{"bytes", query_.cache_bits / 8, "bytes per value"};
        for (auto& term : formula.terms) term.push_back(size);
        return formula;
    }

    const CostQuery& query_;
    const Spec& spec_ = query_.spec;
    std::vector<LayerGroup> groups_ = layer_groups(spec_);
    CostFormulas formulas_;

    Factor loops_{"R", spec_.loops, "loops"};
    Factor layers_{"L", spec_.runs_of(spec_.layers_of(Stage::Loop)), "layers in one pass"};
    Factor once_{
        "L_once",
        checked_sum(spec_.runs_of(spec_.layers_of(Stage::Prelude)), spec_.runs_of(spec_.layers_of(Stage::Coda))),
        "prelude and coda layers, which run once"};
    Factor width_{"d", spec_.width, "the stream's width"};
    Factor vocabulary_{"V", spec_.vocabulary, "the vocabulary's size"};
    Factor heads_{"heads", spec_.heads, "query heads"};
    Factor kv_heads_{"kv_heads", spec_.kv_heads, "key and value heads"};
    Factor head_width_{"head_width", spec_.head_width, "columns in one head"};
};

}  // namespace

std::string Formula::with_symbols() const {
    return written_out(*this, "·",
                       [](const Factor& each) { return each.symbol.empty() ? grouped(each.value) : each.symbol; });
}

std::string Formula::with_numbers() const {
    return written_out(*this, " × ", [](const Factor& each) { return grouped(each.value); });
}

CostFormulas cost_formulas(const CostQuery& query) {
    validate(query);
    return FormulaWriter(query).write();
}

}  // namespace blockscope
