#include "engine/model/weights.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/base/random.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

class SlotList {
public:
    explicit SlotList(const Spec& spec) : spec_(spec) {}

    void add_outside() {
        const Dim words{Axis::Vocabulary, spec_.vocabulary};
        slots.push_back({"embed.tokens", WeightKind::Embedding, matrix_shape(words, columns(spec_.width))});
        if (spec_.positions == Positions::Learned) {
            slots.push_back({"embed.positions", WeightKind::Embedding,
                             matrix_shape({Axis::Position, spec_.max_positions}, columns(spec_.width))});
        }
        add_stream_norm("final_norm");
        if (!spec_.tied_head) add_linear("head", spec_.width, words, false);
        if (spec_.biases.head) slots.push_back({"head.bias", WeightKind::Bias, matrix_shape({}, words)});
        if (spec_.exit_gate) add_linear("exit_gate", spec_.width, columns(1), true);
        if (spec_.adapter) add_linear("adapter", checked_product(2, spec_.width), columns(spec_.width), false);
    }

    /// For a layer_spec().
    void add_layer(const std::string& layer) {
        if (spec_.pre_norms) add_stream_norm(layer + ".attn.norm");
        spec_.has_latent() ? add_latent_inputs(layer + ".attn.") : add_attention_inputs(layer + ".attn.");
        if (spec_.attention_sinks)
            slots.push_back({layer + ".attn.sinks.bias", WeightKind::Bias, matrix_shape({}, columns(spec_.heads))});
        add_linear(layer + ".attn.o", spec_.query_width(), columns(spec_.width), spec_.biases.attention_out);
        if (spec_.pre_norms && !spec_.shares_norm()) add_stream_norm(layer + ".ffn.norm");
        spec_.has_experts() ? add_experts(layer + ".ffn.") : add_ffn(layer + ".ffn.", spec_.ffn_width);
        if (spec_.sandwich_norms) {
            add_stream_norm(layer + ".attn.out_norm");
            add_stream_norm(layer + ".ffn.out_norm");
        }
    }

    Index parameters() const {
        Index total = 0;
        for (const WeightSlot& slot : slots) total = checked_sum(total, slot.is_parameter ? slot.shape.size() : 0);
        return total;
    }

    std::vector<WeightSlot> slots;

private:
    static Dim columns(Index count) { return {Axis::Column, count}; }

    void add_linear(const std::string& name, Index inputs, Dim outputs, bool bias) {
        slots.push_back({name + ".weight", WeightKind::Matrix, matrix_shape({Axis::Input, inputs}, outputs)});
        if (bias) slots.push_back({name + ".bias", WeightKind::Bias, matrix_shape({}, outputs)});
    }

    void add_gain(const std::string& name, Index width, Dim rows = {}) {
        slots.push_back({name + ".gain", WeightKind::Gain, matrix_shape(rows, columns(width))});
    }

    void add_stream_norm(const std::string& name) {
        add_gain(name, spec_.width);
        if (spec_.biases.norm) slots.push_back({name + ".bias", WeightKind::Bias, slots.back().shape});
    }

    void add_attention_inputs(const std::string& stem) {
        const Biases& biases = spec_.biases;
        add_linear(stem + "q", spec_.width, columns(spec_.query_width()), biases.qkv || biases.query_key);
        add_linear(stem + "k", spec_.width, columns(spec_.kv_width()), biases.qkv || biases.query_key);
        add_linear(stem + "v", spec_.width, columns(spec_.kv_width()), biases.qkv);
        for (const auto& [name, heads] : {std::pair("q_norm", spec_.heads), std::pair("k_norm", spec_.kv_heads)}) {
            if (spec_.qk_norm == QueryKeyNorm::SharedGain) add_gain(stem + name, spec_.head_width);
            if (spec_.qk_norm == QueryKeyNorm::OwnGain) add_gain(stem + name, spec_.head_width, {Axis::Head, heads});
            if (spec_.qk_norm == QueryKeyNorm::AllHeads) add_gain(stem + name, heads * spec_.head_width);
        }
    }

    void add_latent_inputs(const std::string& stem) {
        const Latent& latent = spec_.latent;
        const auto each_head = [&](Index width) { return columns(checked_product(spec_.heads, width)); };
        if (latent.query_rank > 0) {
            add_linear(stem + "q_latent", spec_.width, columns(latent.query_rank), spec_.biases.qkv);
            add_gain(stem + "q_latent_norm", latent.query_rank);
        }
        const Index query_inputs = latent.query_rank > 0 ? latent.query_rank : spec_.width;
        add_linear(stem + "q_content", query_inputs, each_head(spec_.latent_key_width()), false);
        add_linear(stem + "q_position", query_inputs, each_head(latent.rotary_width), false);
        add_linear(stem + "kv_latent", spec_.width, columns(latent.rank), spec_.biases.qkv);
        add_gain(stem + "kv_latent_norm", latent.rank);
        add_linear(stem + "k_position", spec_.width, columns(latent.rotary_width), spec_.biases.qkv);
        add_linear(stem + "k_up", latent.rank, each_head(spec_.latent_key_width()), false);
        add_linear(stem + "v_up", latent.rank, each_head(spec_.head_width), false);
    }

    void add_ffn(const std::string& stem, Index width) {
        if (spec_.gated()) add_linear(stem + "gate", spec_.width, columns(width), spec_.biases.ffn);
        add_linear(stem + "up", spec_.width, columns(width), spec_.biases.ffn);
        add_linear(stem + "down", width, columns(spec_.width), spec_.biases.ffn);
    }

    void add_experts(const std::string& stem) {
        const Experts& experts = spec_.experts;
        const Dim each{Axis::Expert, experts.count};
        add_linear(stem + "router", spec_.width, each, spec_.biases.ffn);
        if (experts.sigmoid_scores)
            slots.push_back({stem + "choice.bias", WeightKind::Bias, matrix_shape({}, each), false});
        for (Index expert = 1; expert <= experts.count; ++expert)
            add_ffn(stem + "expert" + std::to_string(expert) + ".", spec_.expert_width());
        if (experts.shared > 0) add_ffn(stem + "shared.", checked_product(experts.shared, spec_.expert_width()));
    }

    const Spec& spec_;
};

std::shared_ptr<const Tensor> transposed_embedding(const Tensor& embedding) {
    auto head =
        std::make_shared<Tensor>(matrix_shape({Axis::Input, embedding.shape.columns.size}, embedding.shape.rows));
    for (Index word = 0; word < embedding.shape.rows.size; ++word) {
        for (Index column = 0; column < embedding.shape.columns.size; ++column) {
            head->mutable_view().at({0, column, word}) = embedding.view().at({0, word, column});
        }
    }
    return head;
}

/// The stored tensor that did this slot's job, if any.
std::shared_ptr<const Tensor> stored_for(std::string name, const Weights& stored) {
    if (const auto found = stored.find(name); found != stored.end()) return found->second;
    if (name == "head.weight" && stored.contains("embed.tokens"))
        return transposed_embedding(*stored.at("embed.tokens"));
    constexpr std::string_view ffn_norm = ".ffn.norm.";
    if (const std::size_t at = name.find(ffn_norm); at != std::string::npos) {
        return stored_for(name.replace(at, ffn_norm.size(), ".attn.norm."), stored);
    }
    return nullptr;
}

void copy_overlap(const TensorView& from, const MutableView& to) {
    const Index columns = std::min(from.shape.columns.size, to.shape.columns.size);
    for (Index row = 0; row < std::min(from.shape.rows.size, to.shape.rows.size); ++row) {
        from.copy_row(row, {0, columns}, to.row(row).data());
    }
}

}  // namespace

std::vector<WeightSlot> weight_slots(const Spec& spec) {
    SlotList list(spec);
    list.add_outside();
    for (const Stage stage : {Stage::Prelude, Stage::Loop, Stage::Coda}) {
        for (Index i = 0; i < spec.layers_of(stage).size; ++i) {
            const Spec own = layer_spec(spec, stage, i);
            SlotList layer(own);
            layer.add_layer(layer_name(stage, i));
            std::ranges::move(layer.slots, std::back_inserter(list.slots));
        }
    }
    return std::move(list.slots);
}

Index count_parameters(const Spec& spec) {
    SlotList outside(spec);
    outside.add_outside();
    Index total = outside.parameters();
    for (const LayerGroup& group : layer_groups(spec)) {
        SlotList layer(group.spec);
        layer.add_layer("");
        total = checked_sum(total, checked_product(layer.parameters(), group.stored));
    }
    return total;
}

Steps<Tensor> seeded_weight(const WeightSlot& slot, std::uint64_t seed) {
    // Matrices keep the variance of their input, so that pictures of untrained models have contrast at every depth.
    double bound = 0.25;
    if (slot.kind == WeightKind::Embedding) bound = 1;
    if (slot.kind == WeightKind::Matrix) bound = std::sqrt(3.0 / static_cast<double>(slot.shape.rows.size));
    const double centre = slot.kind == WeightKind::Gain ? 1 : 0;
    // Two decimals make the printed weight the exact one, for those who check with a calculator.
    const double grid = bound > 0.1 ? 100 : 1e6;

    Tensor tensor(slot.shape);
    // A random bias on the router's choice would send every token to the same experts.
    if (!slot.is_parameter) co_return tensor;
    const Random by_name(seed, slot.name);
    for (Index row = 0; row < slot.shape.rows.size; ++row) {
        Random random = by_name.branch(row);
        for (float& value : tensor.mutable_view().row(row)) {
            value = static_cast<float>(std::round((centre + random.symmetric(bound)) * grid) / grid);
        }
        if (row % 64 == 63) co_await Pause();
    }
    co_return tensor;
}

Steps<FittedWeights> fit_weights(const Spec& spec, const Weights& stored, std::uint64_t seed) {
    FittedWeights fitted;
    for (const WeightSlot& slot : weight_slots(spec)) {
        std::shared_ptr<const Tensor> kept = stored_for(slot.name, stored);
        if (!kept || kept->shape != slot.shape) {
            Tensor fresh = co_await seeded_weight(slot, seed);
            auto seeded = std::make_shared<Tensor>(std::move(fresh));
            if (kept) copy_overlap(kept->view(), seeded->mutable_view());
            kept = std::move(seeded);
            fitted.altered.push_back(slot.name);
            co_await Pause();
        }
        fitted.weights.emplace(slot.name, std::move(kept));
    }
    co_return fitted;
}

}  // namespace blockscope
