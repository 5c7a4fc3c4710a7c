#include "app/session/pytorch/state_dict.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace blockscope {

std::string block_module(Stage stage, Index layer) {
    return fmt::format("{}.{}.", stage == Stage::Loop ? "layers" : stage == Stage::Coda ? "coda" : "prelude", layer);
}

Steps<> StateDict::add_model() {
    const Spec& spec = run_.spec();
    // With room for the header, so that the numbers are never moved to a second buffer.
    constexpr Index entry_bytes = 200;
    numbers_.reserve(count_parameters(spec) * Index{sizeof(float)} + entry_bytes * std::ssize(run_.trace().weights()));
    add_table("tokens.weight", "embed.tokens");
    add_table("positions.weight", "embed.positions");
    add_fused("adapter", "", {"adapter"});
    add_norm("final_norm", "final_norm");
    spec.tied_head ? add_vector("head_bias", "head.bias") : add_fused("head", "", {"head"});
    for (const Stage stage : {Stage::Prelude, Stage::Loop, Stage::Coda}) {
        for (Index layer = 0; layer < spec.layers_of(stage).size; ++layer) {
            co_await Pause();
            add_block(stage, layer);
        }
    }
}

void StateDict::add_block(Stage stage, Index layer) {
    const std::string module = block_module(stage, layer);
    const Spec spec = layer_spec(run_.spec(), stage, layer);
    const std::string stem = layer_name(stage, layer) + ".";
    add_norm(module + (spec.shares_norm() ? "norm" : "attn_norm"), stem + "attn.norm");
    add_norm(module + "ffn_norm", stem + "ffn.norm");
    add_norm(module + "attn_out_norm", stem + "attn.out_norm");
    add_norm(module + "ffn_out_norm", stem + "ffn.out_norm");
    if (layout_.shared_in) add_fused(module + "fused", stem, {"attn.q", "attn.k", "attn.v", "ffn.gate", "ffn.up"});
    if (layout_.shared_out) add_stacked(module + "fused_out", stem + "attn.o", stem + "ffn.down");
    add_attention(module + "attn.", stem + "attn.");
    spec.has_experts() ? add_experts(module + "ffn.", stem + "ffn.") : add_ffn(module + "ffn.", stem + "ffn.");
}

void StateDict::add_activation(const std::string& name, NodeId id) {
    const TensorView& tensor = run_.trace()[id];
    add_cells(name, tensor, {1, tensor.shape.rows.size, tensor.shape.columns.size});
}

std::string StateDict::file() && {
    numbers_.insert(0, header_.bytes());
    return std::move(numbers_);
}

TensorView StateDict::weight(const std::string& name) const {
    // The graph's node has the edits and gains. The weights of a skipped layer have no node.
    const auto node = run_.graph().weights.find(name);
    return node != run_.graph().weights.end() ? run_.trace()[node->second] : run_.trace().weights().at(name)->view();
}

float StateDict::bias_of(const std::string& stem, Index column) const {
    return has(stem + ".bias") ? weight(stem + ".bias").at({0, 0, column}) : 0;
}

void StateDict::put(float value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(float)>>(value);
    numbers_.append(bytes.data(), bytes.size());
}

void StateDict::add_cells(const std::string& name, const TensorView& tensor, const std::vector<Index>& shape) {
    header_.add(name, shape);
    for (Index row = 0; row < tensor.shape.rows.size; ++row) {
        for (Index column = 0; column < tensor.shape.columns.size; ++column) put(tensor.at({0, row, column}));
    }
}

void StateDict::add_table(const std::string& name, const std::string& stored) {
    if (!has(stored)) return;
    const TensorView table = weight(stored);
    add_cells(name, table, {table.shape.rows.size, table.shape.columns.size});
}

void StateDict::add_vector(const std::string& name, const std::string& stored) {
    if (has(stored)) add_cells(name, weight(stored), {weight(stored).shape.size()});
}

void StateDict::add_norm(const std::string& module, const std::string& stem) {
    add_vector(module + ".weight", stem + ".gain");
    add_vector(module + ".bias", stem + ".bias");
}

void StateDict::add_linear(const std::string& module, const std::vector<Outputs>& pieces) {
    const Index inputs = weight(pieces.front().stem + ".weight").shape.rows.size;
    Index outputs = 0;
    for (const Outputs& piece : pieces) outputs += piece.columns.size;
    header_.add(module + ".weight", {outputs, inputs});
    for (const Outputs& piece : pieces) {
        const TensorView matrix = weight(piece.stem + ".weight");
        for (Index column = piece.columns.first; column < piece.columns.end(); ++column) {
            for (Index row = 0; row < inputs; ++row) put(matrix.at({0, row, column}));
        }
    }
    if (std::ranges::none_of(pieces, [&](const Outputs& piece) { return has(piece.stem + ".bias"); })) return;
    header_.add(module + ".bias", {outputs});
    for (const Outputs& piece : pieces) {
        for (Index column = piece.columns.first; column < piece.columns.end(); ++column)
            put(bias_of(piece.stem, column));
    }
}

void StateDict::add_fused(const std::string& module, const std::string& stem,
                          const std::vector<std::string>& matrices) {
    std::vector<Outputs> pieces;
    for (const std::string& matrix : matrices) {
        if (has(fmt::format("{}{}.weight", stem, matrix))) pieces.push_back(all_outputs(stem + matrix));
    }
    if (!pieces.empty()) add_linear(module, pieces);
}

void StateDict::add_stacked(const std::string& module, const std::string& first, const std::string& second) {
    const std::array matrices{weight(first + ".weight"), weight(second + ".weight")};
    const Index outputs = matrices[0].shape.columns.size;
    header_.add(module + ".weight", {outputs, matrices[0].shape.rows.size + matrices[1].shape.rows.size});
    for (Index column = 0; column < outputs; ++column) {
        for (const TensorView& matrix : matrices) {
            for (Index row = 0; row < matrix.shape.rows.size; ++row) put(matrix.at({0, row, column}));
        }
    }
    if (!has(first + ".bias") && !has(second + ".bias")) return;
    header_.add(module + ".bias", {outputs});
    for (Index column = 0; column < outputs; ++column) put(bias_of(first, column) + bias_of(second, column));
}

void StateDict::add_attention(const std::string& module, const std::string& stem) {
    if (layout_.fused_qkv) add_fused(module + "qkv", stem, {"q", "k", "v"});
    if (!layout_.fused_qkv && !layout_.shared_in && !layout_.own_q) {
        for (const char* matrix :
             {"q", "k", "v", "q_latent", "q_content", "q_position", "kv_latent", "k_position", "k_up", "v_up"})
            add_fused(module + matrix, stem, {matrix});
    }
    const bool gain_for_each_head = run_.spec().qk_norm == QueryKeyNorm::OwnGain;
    for (const char* norm : {"q_norm", "k_norm", "q_latent_norm", "kv_latent_norm"}) {
        gain_for_each_head ? add_table(module + norm + ".weight", stem + norm + ".gain")
                           : add_norm(module + norm, stem + norm);
    }
    layout_.head_loop ? add_heads(module, stem) : add_vector(module + "sinks", stem + "sinks.bias");
    if (!layout_.shared_out) add_fused(module + "o", stem, {"o"});
}

void StateDict::add_heads(const std::string& module, const std::string& stem) {
    const Spec& spec = run_.spec();
    for (Index head = 0; head < spec.heads; ++head) {
        const std::string own = fmt::format("{}heads.{}.", module, head);
        if (spec.attention_sinks) {
            header_.add(own + "sinks", {1});
            put(bias_of(stem + "sinks", head));
        }
        if (!layout_.own_q) continue;
        const Range columns{head * spec.head_width, spec.head_width};
        add_linear(own + "q", {{stem + "q", columns}});
        if (head >= spec.kv_heads) continue;
        for (const char* matrix : {"k", "v"}) {
            add_linear(layout_.own_kv ? own + matrix : fmt::format("{}{}.{}", module, matrix, head),
                       {{stem + matrix, columns}});
        }
    }
}

void StateDict::add_ffn(const std::string& module, const std::string& stem) {
    if (layout_.fused_gate_up) {
        add_fused(module + "gate_up", stem, {"gate", "up"});
    } else if (!layout_.shared_in) {
        for (const char* matrix : {"gate", "up"}) add_fused(module + matrix, stem, {matrix});
    }
    if (!layout_.shared_out) add_fused(module + "down", stem, {"down"});
}

void StateDict::add_experts(const std::string& module, const std::string& stem) {
    add_fused(module + "router", stem, {"router"});
    add_vector(module + "choice_bias", stem + "choice.bias");
    for (Index expert = 0; expert < run_.spec().experts.count; ++expert)
        add_ffn(fmt::format("{}experts.{}.", module, expert), fmt::format("{}expert{}.", stem, expert + 1));
    add_ffn(module + "shared.", stem + "shared.");
}

}  // namespace blockscope
