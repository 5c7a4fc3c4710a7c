#include "engine/cost/cost_formulas.h"

#include "engine/base/text.h"
#include "engine/cost/extra_counts.h"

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

    /// Ordinary attention and the norms.
    Index layer_parameters() const {
        const Index norms = (spec_.block == Block::Parallel ? 1 : 2) + (spec_.sandwich_norms ? 2 : 0);
        const Index attention =
            checked_sum(checked_product(2, spec_.width, checked_sum(spec_.query_width(), spec_.kv_width())),
                        spec_.biases.qkv ? checked_sum(spec_.query_width(), spec_.kv_width(), spec_.kv_width()) : 0,
                        spec_.biases.attention_out ? spec_.width : 0);
        return checked_sum(query_.extras.latent ? 0 : attention, checked_product(norms, norm_parameters()));
    }

    Index norm_parameters() const { return checked_product(spec_.biases.norm ? 2 : 1, spec_.width); }

    Formula parameters() const {
        const Index ffn_inputs = checked_product(spec_.gated() ? 2 : 1, spec_.ffn_width);
        const Index ffn = checked_sum(checked_product(spec_.width, checked_sum(ffn_inputs, spec_.ffn_width)),
                                      spec_.biases.ffn ? checked_sum(ffn_inputs, spec_.width) : 0);
        Index layer = checked_sum(layer_parameters(), query_.extras.experts ? 0 : ffn);
        FormulaTerms others;
        for (const ExtraCount& extra : extras_) {
            if (extra.part == CostPart::Adapter) {
                others.push_back({plain_factor(2), width_, width_});
            } else if (extra.part == CostPart::Experts) {
                others.push_back({{"L_dense", spec_.distinct_layers() - extra.layers.distinct, "layers with one FFN"},
                                  {"P_ffn", ffn, "that FFN's parameters"}});
                others.push_back({{"L_experts", extra.layers.distinct, "layers with experts"},
                                  {"P_experts", extra.parameters, "all of a layer's experts, and its router"}});
            } else {
                layer = checked_sum(layer, extra.parameters);
            }
        }
        const Factor stored = once_.value > 0 ? Factor{"(L + L_once)", spec_.distinct_layers(), "all layers"} : layers_;
        FormulaTerms terms{
            {stored,
             {"P_layer", layer,
              query_.extras.experts ? "one layer's attention and norms" : "one layer's matrices, biases and norms"}}};
        terms.insert(terms.end(), others.begin(), others.end());
        terms.push_back({vocabulary_, width_});
        if (!spec_.tied_head) terms.back().insert(terms.back().begin(), plain_factor(2));
        if (spec_.positions == Positions::Learned) {
            terms.push_back({{"positions", spec_.max_positions, "learned positions"}, width_});
        }
        const Index rest = checked_sum(norm_parameters(), spec_.biases.head ? spec_.vocabulary : 0,
                                       spec_.exit_gate ? checked_sum(spec_.width, 1) : 0);
        terms.push_back({{"P_rest", rest, "the final norm, and any head bias or exit gate"}});
        return evaluated("parameters", std::move(terms));
    }

    /// The matrix entries that a token meets in `count` layers.
    FormulaTerms layer_matrices(const Factor& count, const Factor& attention, const Factor& ffn, Index with_experts) {
        if (!query_.extras.experts) return {{count, attention}, {count, ffn}};
        return {{count, attention},
                {{"L_dense", count.value - with_experts, "those with one FFN"}, ffn},
                {{"L_experts", with_experts, "those with experts"},
                 {"P_chosen", multiplied(CostPart::Experts), "the router and the experts that one token uses"}}};
    }

    Index multiplied(CostPart part) const {
        Index entries = 0;
        for (const ExtraCount& extra : extras_) entries += extra.part == part ? extra.multiplied : 0;
        return entries;
    }

    Formula decode_flops() {
        const Factor two = plain_factor(2);
        const Factor attention =
            query_.extras.latent
                ? Factor{"P_attn", multiplied(CostPart::Attention), "one layer's latent attention matrices"}
                : define("P_attn", "one layer's Q, output, K and V matrices",
                         {{two, width_, heads_, head_width_}, with_copies({two, width_, kv_heads_, head_width_})});
        const Factor ffn =
            define("P_ffn", "one FFN's matrices",
                   {{plain_factor(spec_.gated() ? 3 : 2), width_, {"f", spec_.ffn_width, "the FFN's width"}}});

        const Index with_experts = expert_layers(spec_, query_.extras).distinct;
        const Index looped_with_experts = std::clamp<Index>(with_experts - spec_.coda_layers, 0, spec_.layers);
        FormulaTerms stack_terms = layer_matrices(layers_, attention, ffn, looped_with_experts);
        if (query_.extras.adapter) stack_terms.push_back({two, width_, width_});
        const Factor stack = define("P_stack", "the matrices of one pass", std::move(stack_terms));

        FormulaTerms all_terms{{stack}, {width_, vocabulary_}};
        if (once_.value > 0) {
            all_terms.push_back({define("P_once", "the prelude's and the coda's matrices",
                                        layer_matrices(once_, attention, ffn, with_experts - looped_with_experts))});
        }
        const Factor all = define("P_matmul", "every matrix once, the output head included", std::move(all_terms));

        FormulaTerms terms{{two, all},
                           {{"(R − 1)", spec_.loops - 1, "passes after the first"}, two, stack},
                           {loops_, define("A(t)", "one pass's scores and mixing", {context_flops(layers_)})}};
        if (once_.value > 0) {
            terms.push_back({define("A_once(t)", "the prelude's and the coda's", {context_flops(once_)})});
        }
        for (auto& term : terms) {
            if (!query_.plan.use_cache) term.insert(term.begin(), tokens_);
        }
        return evaluated("decode FLOPs", std::move(terms));
    }

    std::vector<Factor> context_flops(const Factor& layers) const {
        if (!query_.extras.latent) return {plain_factor(4), layers, tokens_, heads_, head_width_};
        const Factor columns{"(2·latent + rotary)", latent_context_width(*query_.extras.latent),
                             "columns scored and mixed for each token looked at"};
        return {plain_factor(2), layers, tokens_, heads_, columns};
    }

    std::vector<Factor> with_copies(std::vector<Factor> term) const {
        const Index copies = query_.plan.devices / spec_.kv_heads;
        if (copies > 1) term.push_back({"copies", copies, "devices that hold the same KV head"});
        return term;
    }

    std::vector<Factor> cached_values(const Factor& layers) const {
        if (!query_.extras.latent) return with_copies({plain_factor(2), layers, kv_heads_, head_width_, tokens_});
        return {layers,
                {"(latent + rotary)", query_.extras.latent->cached_values(), "values cached per token and layer"},
                tokens_};
    }

    Formula cache(std::string name, bool shared) const {
        if (!query_.plan.use_cache) return {std::move(name)};
        FormulaTerms terms{cached_values(layers_)};
        terms[0].insert(terms[0].begin(), shared ? Factor{"", 1, "one cache, which the passes share"} : loops_);
        if (once_.value > 0) terms.push_back(cached_values(once_));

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
    std::vector<ExtraCount> extras_ = extra_counts(spec_, query_.extras);
    CostFormulas formulas_;

    Factor loops_{"R", spec_.loops, "loops"};
    Factor layers_{"L", spec_.layers, "layers in one pass"};
    Factor once_{"L_once", spec_.prelude_layers + spec_.coda_layers, "prelude and coda layers, which run once"};
    Factor width_{"d", spec_.width, "the stream's width"};
    Factor vocabulary_{"V", spec_.vocabulary, "the vocabulary's size"};
    Factor heads_{"heads", spec_.heads, "query heads"};
    Factor kv_heads_{"kv_heads", spec_.kv_heads, "key and value heads"};
    Factor head_width_{"head_width", spec_.head_width, "columns in one head"};
    Factor tokens_{"t", tokens_looked_at(query_), "tokens looked at"};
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
