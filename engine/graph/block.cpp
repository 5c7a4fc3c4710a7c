#include "engine/graph/block.h"

#include <fmt/core.h>

#include "engine/graph/attention.h"
#include "engine/graph/experts.h"
#include "engine/graph/fused_layout.h"
#include "engine/graph/latent_attention.h"
#include "engine/graph/mistake.h"
#include "engine/model/layers.h"
#include "engine/ops/mistaken_ops.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// A branch's output as the devices hold it: one partial sum each, [T, width]. With one device it is the whole.
struct Branch {
    std::string name;
    Role role;
    std::string last_matrix;
    Part last_part;
    bool biased;
    std::vector<NodeId> partials;
};

class BlockBuilder {
public:
    BlockBuilder(Emitter& emitter, KvCache& cache, BlockRecord& record)
        : emit_(emitter), cache_(cache), record_(record) {}

    /// x' = x + Attn(N1(x));  y = x' + FFN(N2(x'))
    NodeId serial(NodeId x) {
        const NodeId n1 = branch_norm(attn_, x);
        on_each_device([&](const Shard& shard) { attention(reader(n1, attention_inputs(), shard), shard); });
        const NodeId mid = serving(attn_, add_to_stream("resid_mid", attn_, {x, whole(attn_)}));

        const NodeId n2 = branch_norm(ffn_, mid);
        on_each_device([&](const Shard& shard) { ffn(reader(n2, ffn_inputs(spec_), shard), shard); });
        return add_to_stream("resid_post", ffn_, {mid, whole(ffn_)});
    }

    /// y = x + Attn(N1(x)) + FFN(N2(x)), where N2 is N1 itself in a block with one norm
    NodeId parallel(NodeId x) {
        const NodeId n1 = branch_norm(attn_, x);
        const NodeId n2 = spec_.shares_norm() ? n1 : branch_norm(ffn_, x);
        if (spec_.shares_norm()) emit_.alias("ffn.in", n1);
        on_each_device([&](const Shard& shard) {
            const Projector inputs = reader(n1, fusable_with_attention(spec_), shard);
            attention(inputs, shard);
            ffn(spec_.shares_norm() ? inputs : reader(n2, ffn_inputs(spec_), shard), shard);
        });
        if (fuses_outputs() || (sharded() && may_sum_early())) return add_as_one(x);
        return add_to_stream("resid_post", attn_, {x, whole(attn_), whole(ffn_)});
    }

    void record_pooled_heads() {
        if (emit_.plan.gather == Gather::Concatenate) return;
        const NodeId all = sharded() ? emit_.op("attn.gathered", Part::BranchTotal, Role::Attention, ops::concatenate(),
                                                record_.gathered)
                                     : record_.gathered.front();
        record_.pooled = emit_.op("attn.pooled", Part::Pool, Role::Attention,
                                  ops::pool_heads(spec_.head_width, emit_.plan.gather == Gather::Mean), {all});
    }

private:
    bool sharded() const { return emit_.plan.devices > 1; }

    /// A sandwich norm needs its own branch's total, and experts' outputs are weighted before they are summed.
    bool may_sum_early() const { return spec_.block != Block::Serial && !spec_.sandwich_norms && !spec_.has_experts(); }

    bool fuses_outputs() const { return emit_.plan.projection == Projection::FullyFused && may_sum_early(); }

    /// Latent attention and experts have matrices of their own, which are not fused.
    Projector reader(NodeId input, std::vector<Part> matrices, const Shard& shard) {
        std::erase_if(matrices, [&](Part matrix) {
            return matrix == Part::FfnGate || matrix == Part::FfnUp ? spec_.has_experts() : spec_.has_latent();
        });
        return {emit_, input, std::move(matrices), shard};
    }
    std::string weight_stem(const Branch& branch, std::string_view what) const {
        return fmt::format("{}.{}.{}", emit_.layer(), branch.name, what);
    }
    /// A block with one norm that is wired serially by mistake uses that norm twice.
    std::string norm_stem(const Branch& branch) const {
        const bool borrowed = emit_.plan.mistake == Mistake::SerialForParallel &&
                              layer_spec(emit_.model, emit_.place.stage, emit_.place.layer).shares_norm();
        return weight_stem(borrowed ? attn_ : branch, "norm");
    }
    /// A parallel block's one addition serves both branches.
    bool makes(Mistake mistake, const Branch& branch) const {
        if (spec_.block != Block::Serial) return emit_.plan.mistake == mistake;
        return makes_in_branch(emit_.plan, mistake, branch.name);
    }
    NodeId bias(const Branch& branch) {
        return emit_.bias(weight_stem(branch, branch.last_matrix), branch.last_part, branch.biased);
    }

    /// Marks a node of another role as this branch's.
    NodeId serving(const Branch& branch, NodeId id) {
        emit_.graph.nodes[id].branch = branch.role;
        return id;
    }

    template <class Work>
    void on_each_device(const Work& work) {
        for (Index device = 0; device < emit_.plan.devices; ++device) {
            const Emitter::Scope scope(emit_, sharded() ? fmt::format("device{}.", device + 1) : "",
                                       Emitter::Scope::Level::Piece);
            if (sharded()) emit_.place.device = device;
            work(shard_of(spec_, emit_.plan.devices, device));
        }
    }

    NodeId branch_norm(const Branch& branch, NodeId x) {
        if (spec_.pre_norms && !makes(Mistake::NormAfter, branch))
            x = serving(branch, emit_norm(emit_, branch.name + ".norm", Part::BranchNorm, norm_stem(branch), x));
        emit_.alias(branch.name + ".in", x);
        return x;
    }

    void attention(Projector inputs, const Shard& shard) {
        record_.gathered.push_back(spec_.has_latent() ? emit_latent_heads(emit_, cache_, inputs.input(), shard, record_)
                                                      : emit_heads(emit_, cache_, inputs, shard, record_));
        project_back(attn_, record_.gathered.back(),
                     {shard.heads.first * spec_.head_width, shard.heads.size * spec_.head_width});
    }

    void ffn(Projector inputs, const Shard& shard) {
        if (spec_.has_experts()) return ffn_.partials.push_back(emit_experts(emit_, inputs.input(), record_));
        const NodeId gate = spec_.gated() ? inputs.project("ffn.gate", Part::FfnGate) : no_node;
        const NodeId up = inputs.project("ffn.up", Part::FfnUp);  // [T, ffn_width]
        NodeId hidden = emit_.op("ffn.act", Part::Activation, Role::Ffn, ops::activate(spec_.activation),
                                 {spec_.gated() ? gate : up});
        if (spec_.gated()) hidden = emit_.op("ffn.gated", Part::Gating, Role::Ffn, ops::multiply(), {hidden, up});
        project_back(ffn_, hidden, shard.ffn_columns);
    }

    /// Devices take the rows that match their columns, and leave the bias out so that it is added once. Where the two
    /// output matrices are fused, this product is only a probe.
    void project_back(Branch& branch, NodeId hidden, Range rows) {
        NodeId weight = emit_.weight(weight_stem(branch, branch.last_matrix) + ".weight", branch.last_part);
        if (&branch == &attn_) weight = unless_transposed(emit_, "o", weight);
        weight = emit_.rows_of(weight, rows);
        if (fuses_outputs()) hidden = unless_muted(branch, hidden, ".hidden_muted");
        branch.partials.push_back(emit_.op(
            branch.name + "." + branch.last_matrix, fuses_outputs() ? Part::BranchShare : branch.last_part, branch.role,
            ops::matmul(), {hidden, weight, sharded() || fuses_outputs() ? no_node : bias(branch)}));
    }

    NodeId unless_muted(const Branch& branch, NodeId output, const char* name = ".muted") {
        if (!emit_.muted(branch.name)) return output;
        return emit_.op(branch.name + name, Part::Mute, branch.role, ops::mute({Slice{}}), {output});
    }

    /// What the branch adds to the stream.
    NodeId whole(const Branch& branch) {
        NodeId out = branch.partials.front();
        if (sharded())
            out = serving(branch, emit_.op(branch.name + ".all_reduce", Part::AllReduce, Role::Link, ops::all_reduce(),
                                           branch.partials));
        if (sharded() && bias(branch) != no_node) {
            out = emit_.op(branch.name + ".biased", Part::Bias, branch.role, ops::add(), {out, bias(branch)});
        }
        if (spec_.sandwich_norms)
            out = serving(branch, emit_norm(emit_, branch.name + ".out_norm", Part::OutNorm,
                                            weight_stem(branch, "out_norm"), out));
        out = unless_muted(branch, out);
        emit_.alias(branch.name + ".out", out);
        return output_of(branch) = out;
    }

    NodeId& output_of(const Branch& branch) { return &branch == &attn_ ? record_.attention_out : record_.ffn_out; }

    /// Each device sums both branches first, so that one all-reduce serves them.
    NodeId add_as_one(NodeId x) {
        std::vector<NodeId> sums;
        on_each_device([&](const Shard& /*shard*/) {
            sums.push_back(fuses_outputs() ? fused_output(sums.size()) : local_sum(sums.size()));
        });
        std::vector<NodeId> terms{
            x, sharded() ? emit_.op("all_reduce", Part::AllReduce, Role::Link, ops::all_reduce(), sums) : sums.front()};
        for (Branch* branch : {&attn_, &ffn_}) {
            terms.push_back(emit_.muted(branch->name) ? no_node : bias(*branch));
            branch->partials.push_back(terms.back());
            output_of(*branch) =
                emit_.op(branch->name + ".out", Part::BranchTotal, branch->role, ops::add(), branch->partials);
        }
        return add_to_stream("resid_post", attn_, terms);
    }

    NodeId local_sum(std::size_t device) {
        for (Branch* branch : {&attn_, &ffn_})
            branch->partials[device] = unless_muted(*branch, branch->partials[device]);
        return emit_.op("sum", Part::LocalSum, Role::Shared, ops::add(),
                        {attn_.partials[device], ffn_.partials[device]});
    }

    /// heads · W_o + hidden · W_down = [heads | hidden] · [W_o; W_down]
    NodeId fused_output(std::size_t device) {
        const std::vector<NodeId> attn = emit_.graph[attn_.partials[device]].inputs;
        const std::vector<NodeId> ffn = emit_.graph[ffn_.partials[device]].inputs;
        const NodeId hidden =
            emit_.op("hidden", Part::JoinedBranches, Role::Shared, ops::concatenate(), {attn[0], ffn[0]});
        const std::string name = fmt::format("{}.{}fused_out.weight", emit_.layer(), emit_.device());
        const NodeId weight = emit_.arranged(name, {Part::FusedOut}, ops::stack_rows(), {attn[1], ffn[1]});
        return emit_.op("fused_out", Part::FusedOut, Role::Shared, ops::matmul(), {hidden, weight});
    }

    /// The first term is the stream. `branch` is the one whose norm belongs to this addition.
    NodeId add_to_stream(std::string_view name, const Branch& branch, std::vector<NodeId> terms) {
        if (makes(Mistake::NormAfter, branch)) return add_then_norm(name, branch, std::move(terms));
        std::erase(terms, no_node);
        if (makes(Mistake::NoResidual, branch)) terms.erase(terms.begin());
        OpPtr sum = terms.size() > 1 ? ops::add() : ops::replace_stream();
        return emit_.op(name, Part::ResidualAdd, Role::Stream, std::move(sum), std::move(terms));
    }

    NodeId add_then_norm(std::string_view name, const Branch& branch, std::vector<NodeId> terms) {
        const NodeId sum =
            emit_.op(fmt::format("{}_sum", name), Part::ResidualAdd, Role::Stream, ops::add(), std::move(terms));
        if (spec_.block == Block::Serial && &branch == &attn_) serving(branch, sum);
        const NodeId stream = emit_norm(emit_, name, Part::LateNorm, norm_stem(branch), sum);
        emit_.alias(branch.name + ".norm", stream);
        return stream;
    }

    Emitter& emit_;
    KvCache& cache_;
    BlockRecord& record_;
    const Spec& spec_ = emit_.spec;
    Branch attn_{"attn", Role::Attention, "o", Part::AttentionOut, spec_.biases.attention_out, {}};
    Branch ffn_{"ffn", Role::Ffn, "down", Part::FfnDown, spec_.biases.ffn, {}};
};

}  // namespace

NodeId emit_norm(Emitter& emit, std::string_view name, Part part, const std::string& weights, NodeId x) {
    // The norm between passes borrows the final norm's weights.
    const Part owner = part == Part::PassNorm ? Part::FinalNorm : part;
    return emit.op(name, part, Role::Norm, ops::norm(emit.model.norm, emit.model.norm_epsilon),
                   {x, emit.weight(weights + ".gain", owner), emit.bias(weights, owner, emit.model.biases.norm)});
}

NodeId emit_block(Emitter& emit, KvCache& cache, NodeId stream) {
    const std::string name = emit.layer().append(emit.place.again ? again_suffix : "");
    BlockRecord record{emit.place, emit.prefix.full + name, {std::ssize(emit.graph.nodes), 0}, stream};
    const Emitter::Scope scope(emit, name + ".", Emitter::Scope::Level::Block);
    emit.alias("resid_pre", stream);
    if (emit.plan.mistake != Mistake::None) emit.spec = mistaken_layer(emit.spec, emit.plan);

    BlockBuilder builder(emit, cache, record);
    record.stream_out = emit.spec.block == Block::Serial ? builder.serial(stream) : builder.parallel(stream);
    builder.record_pooled_heads();
    record.nodes.size = std::ssize(emit.graph.nodes) - record.nodes.first;
    return emit.graph.calls.back().blocks.emplace_back(std::move(record)).stream_out;
}

}  // namespace blockscope
