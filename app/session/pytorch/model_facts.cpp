#include "app/session/pytorch/model_facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/pytorch/python_text.h"
#include "engine/base/text.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

std::string_view activation_module(Activation activation) {
    switch (activation) {
        case Activation::Relu:
        case Activation::ReluSquared: return "nn.ReLU()";
        case Activation::Gelu: return "nn.GELU()";
        case Activation::SwiGlu: return "nn.SiLU()";
        case Activation::GeluTanh:
        case Activation::GeGlu: break;
    }
    return "nn.GELU(approximate=\"tanh\")";
}

std::string norm_module(const Spec& spec) {
    if (spec.norm == NormKind::Rms) return spec.biases.norm ? "BiasedRMSNorm()" : "nn.RMSNorm(WIDTH, eps=EPS)";
    return fmt::format("nn.LayerNorm(WIDTH, eps=EPS{})", spec.biases.norm ? "" : ", bias=False");
}

/// Scaled rates are listed, since their formulas would be longer than the rest of attention.
std::string rotary_rates(const Spec& layer) {
    const Index pairs = layer.rotary_width() / 2;
    if (pairs > 0 && layer.rotary_scaling.kind == RotaryScaling::Kind::None)
        return fmt::format("{0} ** (-torch.arange({1}) / {1})", python_float(layer.rotary_base), pairs);
    std::vector<std::string> rates;
    for (Index pair = 0; pair < pairs; ++pair)
        rates.push_back(fmt::format("{:.8e}", rotary_rate(layer.rotary_base, layer.rotary_scaling, pair, pairs)));
    return fmt::format("torch.tensor({})", python_list(rates));
}

bool rotate_alike(const Spec& a, const Spec& b) {
    return rotary_rates(a) == rotary_rates(b) && a.rotary_scaling.amplitude == b.rotary_scaling.amplitude;
}

class FactFinder {
public:
    explicit FactFinder(const Spec& spec) : spec_(spec), usual_(layer_spec(spec, 0)) {
        for (Index layer = 0; layer < spec.distinct_layers(); ++layer) {
            layers_.push_back(layer_spec(spec, layer));
            if (!spec.full_layers.contains(layer)) usual_ = layers_.back();
        }
        const auto full = std::ranges::find_if(layers_, [&](const Spec& layer) { return is_full(layer); });
        full_ = full == layers_.end() ? usual_ : *full;
    }

    CodeFacts all(const ModuleLayout& layout, bool cached) {
        add_outside();
        add_stages();
        add_blocks(layout);
        add_attention(layout, cached);
        add_rotary(cached);
        add_latent();
        add_ffn();
        return std::move(facts_);
    }

private:
    void flag(const char* name, bool holds) { facts_[name] = fact_if(holds); }
    /// A whole number holds unless it is 0, and a real one unless it is `absent`.
    void whole(const char* name, Index value) { facts_[name] = fact_if(value != 0, std::to_string(value)); }
    void real(const char* name, double value, double absent) {
        facts_[name] = fact_if(value != absent, python_float(value));
    }

    bool any_layer(bool (*is_so)(const Spec&)) const { return std::ranges::any_of(layers_, is_so); }
    bool has_experts() const {
        return any_layer([](const Spec& layer) { return layer.has_experts(); });
    }
    /// Whether it differs from the usual layer in its window or its rotary positions.
    bool is_full(const Spec& layer) const { return layer.window != usual_.window || !rotate_alike(layer, usual_); }

    void add_outside() {
        flag("whole", true);
        whole("vocabulary", spec_.vocabulary);
        whole("width", spec_.width);
        flag("learned", spec_.positions == Positions::Learned);
        whole("max_positions", spec_.max_positions);
        real("embedding_scale", spec_.embedding_scale, 1);
        flag("plain_embedding", spec_.positions != Positions::Learned && spec_.embedding_scale == 1);
        flag("tied", spec_.tied_head);
        flag("head_bias", spec_.biases.head);
        real("logit_scale", spec_.logit_scale, 1);
        real("logit_cap", spec_.logit_cap, 0);
        flag("exit_gate", spec_.exit_gate);
    }

    void add_stages() {
        whole("layers", spec_.layers);
        whole("loops", spec_.loops);
        flag("looped", spec_.loops > 1);
        flag("pass_norm", spec_.norm_between_passes);
        flag("adapter", spec_.adapter);
        flag("uniform", is_uniform(Stage::Loop));
        facts_["prelude"] = module_list(Stage::Prelude);
        facts_["stack"] = module_list(Stage::Loop);
        facts_["coda"] = module_list(Stage::Coda);
        facts_["prelude_order"] = order(Stage::Prelude);
        facts_["order"] = order(Stage::Loop);
        facts_["coda_order"] = order(Stage::Coda);
    }

    /// The call that makes each of a stage's blocks.
    std::vector<std::string> constructors(Stage stage) const {
        std::vector<std::string> calls;
        const Range range = spec_.layers_of(stage);
        for (const Spec& layer : std::span(layers_).subspan(range.first, range.size)) {
            std::vector<std::string> arguments;
            if (is_full(layer)) arguments.emplace_back("full=True");
            if (!layer.has_experts() && has_experts()) arguments.emplace_back("dense=True");
            calls.push_back(fmt::format("{}Block({})", layer.block == Block::Serial ? "Serial" : "Parallel",
                                        joined(arguments, ", ")));
        }
        return calls;
    }

    bool is_uniform(Stage stage) const {
        const std::vector<std::string> calls = constructors(stage);
        return std::ranges::adjacent_find(calls, std::ranges::not_equal_to()) == calls.end();
    }

    /// Empty for a stage without layers.
    std::string module_list(Stage stage) const {
        const std::vector<std::string> calls = constructors(stage);
        if (calls.empty()) return {};
        if (!is_uniform(stage))
            return fmt::format("nn.ModuleList([\n            {},\n        ])", joined(calls, ",\n            "));
        return fmt::format("nn.ModuleList({} for _ in range({}))", calls.front(),
                           stage == Stage::Loop ? "LAYERS" : std::to_string(calls.size()));
    }

    /// Empty if each layer runs once.
    std::string order(Stage stage) const {
        const Range range = spec_.layers_of(stage);
        if (spec_.rewiring.twice.count(range) == 0 && spec_.rewiring.skipped.count(range) == 0) return {};
        std::vector<Index> numbers;
        for (const LayerRun& run : layer_runs(spec_, stage)) numbers.push_back(run.layer);
        return python_list(numbers);
    }

    void add_blocks(const ModuleLayout& layout) {
        flag("blocks", true);
        flag("serial", any_layer([](const Spec& layer) { return layer.block == Block::Serial; }));
        flag("parallel", any_layer([](const Spec& layer) { return layer.block != Block::Serial; }));
        flag("one_norm", spec_.pre_norms && spec_.shares_norm());
        flag("pre_norms", spec_.pre_norms);
        flag("sandwich", spec_.sandwich_norms);
        flag("rms", spec_.norm == NormKind::Rms);
        flag("norm_bias", spec_.biases.norm);
        facts_["norm"] = norm_module(spec_);
        facts_["epsilon"] = python_float(spec_.norm_epsilon);
        flag("shared_in", layout.shared_in);
        flag("shared_out", layout.shared_out);
        flag("fused_qkv", layout.fused_qkv);
        flag("fused_gate_up", layout.fused_gate_up);
    }

    void add_attention(const ModuleLayout& layout, bool cached) {
        whole("heads", spec_.heads);
        whole("kv_heads", spec_.kv_heads);
        whole("head_width", spec_.head_width);
        flag("grouped", spec_.heads_per_kv() > 1);
        facts_["kv"] = spec_.heads_per_kv() > 1 ? "KV_HEADS" : "HEADS";
        flag("head_loop", layout.head_loop);
        flag("own_q", layout.own_q);
        flag("own_kv", layout.own_kv);
        flag("qk_bias", spec_.biases.qkv || spec_.biases.query_key);
        flag("v_bias", spec_.biases.qkv);
        flag("o_bias", spec_.biases.attention_out);
        flag("qk_norm", spec_.qk_norm != QueryKeyNorm::None);
        flag("own_gain", spec_.qk_norm == QueryKeyNorm::OwnGain);
        flag("all_heads_norm", spec_.qk_norm == QueryKeyNorm::AllHeads);
        real("score_scale", spec_.score_scale, 0);
        real("score_cap", spec_.score_cap, 0);
        flag("sinks", spec_.attention_sinks);
        whole("window", usual_.window);
        flag("mixed_full", is_full(full_));
        flag("mixed_window", full_.window != usual_.window);
        flag("cached", cached);
        facts_["cache_parameters"] = fact_if(cached, ", start: int, cache: KVCache");
    }

    void add_rotary(bool cached) {
        const bool mixed = !rotate_alike(usual_, full_);
        const Index columns = spec_.has_latent() ? spec_.latent.rotary_width : spec_.head_width;
        flag("rotary", usual_.rotary_width() > 0 || full_.rotary_width() > 0);
        flag("mixed_rotary", mixed);
        flag("partly_rotary", usual_.rotary_width() < columns || full_.rotary_width() < columns);
        flag("neighbours", spec_.positions == Positions::RotaryPairs);
        facts_["rates"] = rotary_rates(usual_);
        facts_["full_rates"] = rotary_rates(full_);
        facts_["rotate_arguments"] = fact_if(cached, ", start") + fact_if(mixed, ", self.full");
        const double usual = usual_.rotary_scaling.amplitude;
        const double full = full_.rotary_scaling.amplitude;
        real("amplitude", usual, 1);
        if (full != usual) facts_["amplitude"] = python_float(full) + " if full else " + python_float(usual);
    }

    void add_latent() {
        flag("latent", spec_.has_latent());
        whole("rank", spec_.latent.rank);
        whole("query_rank", spec_.latent.query_rank);
        whole("content_width", spec_.latent_key_width());
        facts_["position_width"] = std::to_string(spec_.latent.rotary_width);
        facts_["latent_epsilon"] = python_float(spec_.latent.norm_epsilon);
    }

    void add_ffn() {
        const Experts& experts = spec_.experts;
        flag("dense", any_layer([](const Spec& layer) { return !layer.has_experts(); }));
        whole("ffn_width", spec_.ffn_width);
        facts_["hidden"] = has_experts() ? "hidden" : "FFN_WIDTH";
        facts_["activation"] = activation_module(spec_.activation);
        flag("squared", spec_.activation == Activation::ReluSquared);
        flag("gated", spec_.gated());
        flag("ffn_bias", spec_.biases.ffn);
        whole("experts", has_experts() ? experts.count : 0);
        whole("chosen", experts.chosen);
        whole("shared_experts", experts.shared);
        whole("expert_width", spec_.expert_width());
        flag("sigmoid_scores", experts.sigmoid_scores);
        flag("normalised_shares", experts.normalised);
        real("share_scale", experts.scale, 1);
        whole("expert_groups", experts.chosen_groups < experts.groups ? experts.groups : 0);
        whole("chosen_groups", experts.chosen_groups);
        whole("group_best", experts.count >= 2 * experts.groups ? 2 : 1);
    }

    const Spec& spec_;
    std::vector<Spec> layers_;
    /// A layer with the usual window and rotary positions, and one with others if there is any.
    Spec usual_;
    Spec full_;
    CodeFacts facts_;
};

}  // namespace

CodeFacts model_facts(const Spec& spec, const ModuleLayout& layout, bool cached) {
    return FactFinder(spec).all(layout, cached);
}

}  // namespace blockscope
