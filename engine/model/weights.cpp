#include "engine/model/weights.h"

#include <algorithm>
#include <cmath>

#include "engine/base/random.h"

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
        add_norm("final_norm");
        if (!spec_.tied_head) add_linear("head", spec_.width, words, false);
        if (spec_.biases.head) slots.push_back({"head.bias", WeightKind::Bias, matrix_shape({}, words)});
        if (spec_.exit_gate) add_linear("exit_gate", spec_.width, columns(1), true);
    }

    void add_layer(const std::string& layer) {
        add_norm(layer + ".attn.norm");
        add_linear(layer + ".attn.q", spec_.width, columns(spec_.query_width()), spec_.biases.qkv);
        add_linear(layer + ".attn.k", spec_.width, columns(spec_.kv_width()), spec_.biases.qkv);
        add_linear(layer + ".attn.v", spec_.width, columns(spec_.kv_width()), spec_.biases.qkv);
        add_linear(layer + ".attn.o", spec_.query_width(), columns(spec_.width), spec_.biases.attention_out);
        if (spec_.block != Block::Parallel) add_norm(layer + ".ffn.norm");
        if (spec_.gated()) add_linear(layer + ".ffn.gate", spec_.width, columns(spec_.ffn_width), spec_.biases.ffn);
        add_linear(layer + ".ffn.up", spec_.width, columns(spec_.ffn_width), spec_.biases.ffn);
        add_linear(layer + ".ffn.down", spec_.ffn_width, columns(spec_.width), spec_.biases.ffn);
        if (spec_.sandwich_norms) {
            add_norm(layer + ".attn.out_norm");
            add_norm(layer + ".ffn.out_norm");
        }
    }

    Index parameters() const {
        Index total = 0;
        for (const WeightSlot& slot : slots) total = checked_sum(total, slot.shape.size());
        return total;
    }

    std::vector<WeightSlot> slots;

private:
    static Dim columns(Index count) { return {Axis::Column, count}; }

    void add_linear(const std::string& name, Index inputs, Dim outputs, bool bias) {
        slots.push_back({name + ".weight", WeightKind::Matrix, matrix_shape({Axis::Input, inputs}, outputs)});
        if (bias) slots.push_back({name + ".bias", WeightKind::Bias, matrix_shape({}, outputs)});
    }

    void add_norm(const std::string& name) {
        const Shape row = matrix_shape({}, columns(spec_.width));
        slots.push_back({name + ".gain", WeightKind::Gain, row});
        if (spec_.biases.norm) slots.push_back({name + ".bias", WeightKind::Bias, row});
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
        std::copy_n(from.row(row).begin(), columns, to.row(row).begin());
    }
}

}  // namespace

std::vector<WeightSlot> weight_slots(const Spec& spec) {
    SlotList list(spec);
    list.add_outside();
    for (Index i = 0; i < spec.prelude_layers; ++i) list.add_layer(layer_name(Stage::Prelude, i));
    for (Index i = 0; i < spec.layers; ++i) list.add_layer(layer_name(Stage::Loop, i));
    for (Index i = 0; i < spec.coda_layers; ++i) list.add_layer(layer_name(Stage::Coda, i));
    return std::move(list.slots);
}

Index count_parameters(const Spec& spec) {
    SlotList outside(spec);
    outside.add_outside();
    SlotList layer(spec);
    layer.add_layer("");
    return checked_sum(outside.parameters(), checked_product(layer.parameters(), spec.distinct_layers()));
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
