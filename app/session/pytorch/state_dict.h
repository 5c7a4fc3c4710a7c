#pragma once

#include <string>
#include <vector>

#include "app/session/pytorch/module_layout.h"
#include "app/session/runs/run.h"
#include "engine/formats/safetensors_header.h"

namespace blockscope {

/// What the names of a layer's weights start with: "layers.0.", "coda.1."
std::string block_module(Stage stage, Index layer);

/// Collects a run's weights, with its edits and gains, under the names and in the shapes that the exported modules
/// have them. A Linear's matrix is [outputs, inputs] there.
class StateDict {
public:
    StateDict(const Run& run, const ModuleLayout& layout) : run_(run), layout_(layout) {}

    /// All that the Transformer has.
    Steps<> add_model();
    void add_block(Stage stage, Index layer);
    /// A tensor of the prompt's call, as [1, tokens, columns].
    void add_activation(const std::string& name, NodeId id);

    /// As a safetensors file of float32.
    std::string file() &&;

private:
    /// A stored matrix's columns, which are a Linear's outputs. `stem` is the name without ".weight".
    struct Outputs {
        std::string stem;
        Range columns;
    };

    TensorView weight(const std::string& name) const;
    bool has(const std::string& name) const { return run_.trace().weights().contains(name); }
    Outputs all_outputs(const std::string& stem) const {
        return {stem, weight(stem + ".weight").shape.columns.range()};
    }
    /// 0 where there is no bias.
    float bias_of(const std::string& stem, Index column) const;

    void put(float value);

    void add_cells(const std::string& name, const TensorView& tensor, const std::vector<Index>& shape);
    /// These add nothing if the model has no such weight.
    void add_table(const std::string& name, const std::string& stored);
    void add_vector(const std::string& name, const std::string& stored);
    void add_norm(const std::string& module, const std::string& stem);
    /// The outputs of these matrices side by side.
    void add_linear(const std::string& module, const std::vector<Outputs>& pieces);
    void add_fused(const std::string& module, const std::string& stem, const std::vector<std::string>& matrices);
    /// One matrix for the inputs of both, which gives the sum of their outputs.
    void add_stacked(const std::string& module, const std::string& first, const std::string& second);

    void add_attention(const std::string& module, const std::string& stem);
    void add_heads(const std::string& module, const std::string& stem);
    void add_ffn(const std::string& module, const std::string& stem);
    void add_experts(const std::string& module, const std::string& stem);

    const Run& run_;
    ModuleLayout layout_;
    /// Each tensor that is added to it must be followed by its numbers, through put().
    SafetensorsHeader header_;
    std::string numbers_;
};

}  // namespace blockscope
