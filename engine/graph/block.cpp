#include "engine/graph/block.h"

#include <fmt/core.h>

#include "engine/graph/attention.h"
#include "engine/graph/fused_layout.h"
#include "engine/ops/ops.h"

namespace blockscope {
namespace {

/// A branch's output as the devices hold it: one partial sum each, [T, width]. With one device it is the whole.
struct Branch {
    std::string name;
    Role role;
    std::string last_matrix;
    Part last_part;
    std::vector<NodeId> partials;
};

class BlockBuilder {
public:
    BlockBuilder(Emitter& emitter, KvCache& cache, BlockRecord& record)
        : emit_(emitter), cache_(cache), record_(record) {}

    /// x' = x + Attn(N1(x));  y = x' + FFN(N2(x'))
    NodeId serial(NodeId x) {
        const NodeId n1 = branch_norm(attn_, x);
        on_each_device([&](const Shard& shard) { attention(Projector(emit_, n1, attention_inputs(), shard), shard); });
        const NodeId mid = serving(attn_, add_to_stream("resid_mid", {x, whole(attn_)}));

        const NodeId n2 = branch_norm(ffn_, mid);
        on_each_device([&](const Shard& shard) { ffn(Projector(emit_, n2, ffn_inputs(spec_), shard), shard); });
        return add_to_stream("resid_post", {mid, whole(ffn_)});
    }

    /// y = x + Attn(N1(x)) + FFN(N2(x)), where N2 is N1 itself in a block with one norm
    NodeId parallel(NodeId x) {
        const bool one_norm = spec_.block == Block::Parallel;
        const NodeId n1 = branch_norm(attn_, x);
        const NodeId n2 = one_norm ? n1 : branch_norm(ffn_, x);
        if (one_norm) emit_.alias("ffn.in", n1);

        on_each_device([&](const Shard& shard) {
            const Projector inputs(emit_, n1, fusable_with_attention(spec_), shard);
            attention(inputs, shard);
            ffn(one_norm ? inputs : Projector(emit_, n2, ffn_inputs(spec_), shard), shard);
        });
        // A sandwich norm needs its own branch's total, so then the branches cannot share an all-reduce.
        if (sharded() && !spec_.sandwich_norms) return add_after_one_all_reduce(x);
        return add_to_stream("resid_post", {x, whole(attn_), whole(ffn_)});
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
    std::string weight_stem(const Branch& branch, std::string_view what) const {
        return fmt::format("{}.{}.{}", emit_.layer(), branch.name, what);
    }
    NodeId bias(const Branch& branch) {
        return emit_.weight(weight_stem(branch, branch.last_matrix) + ".bias", branch.last_part);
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
        const NodeId normed = emit_norm(emit_, branch.name + ".norm", Part::BranchNorm, weight_stem(branch, "norm"), x);
        emit_.alias(branch.name + ".in", normed);
        return serving(branch, normed);
    }

    void attention(Projector inputs, const Shard& shard) {
        record_.gathered.push_back(emit_heads(emit_, cache_, inputs, shard, record_));
        project_back(attn_, record_.gathered.back(),
                     {shard.heads.first * spec_.head_width, shard.heads.size * spec_.head_width});
    }

    void ffn(Projector inputs, const Shard& shard) {
        const NodeId gate = spec_.gated() ? inputs.project("ffn.gate", Part::FfnGate) : no_node;
        const NodeId up = inputs.project("ffn.up", Part::FfnUp);  // [T, ffn_width]
        NodeId hidden = emit_.op("ffn.act", Part::Activation, Role::Ffn, ops::activate(spec_.activation),
                                 {spec_.gated() ? gate : up});
        if (spec_.gated()) hidden = emit_.op("ffn.gated", Part::Gating, Role::Ffn, ops::multiply(), {hidden, up});
        project_back(ffn_, hidden, shard.ffn_columns);
    }

    /// Devices take the rows that match their columns, and leave the bias out so that it is added once.
    void project_back(Branch& branch, NodeId hidden, Range rows) {
        const std::string name = weight_stem(branch, branch.last_matrix) + ".weight";
        NodeId weight = emit_.weight(name, branch.last_part);
        if (sharded())
            weight = emit_.arranged(fmt::format("{}[{}:{},:]", name, rows.first, rows.end()),
                                    emit_.graph[weight].weight, ops::slice_rows(rows), {weight});
        branch.partials.push_back(emit_.op(branch.name + "." + branch.last_matrix, branch.last_part, branch.role,
                                           ops::matmul(), {hidden, weight, sharded() ? no_node : bias(branch)}));
    }

    NodeId unless_muted(const Branch& branch, NodeId output) {
        if (!emit_.muted(branch.name)) return output;
        return emit_.op(branch.name + ".muted", Part::Mute, branch.role, ops::mute({Slice{}}), {output});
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
        return out;
    }

    /// Each device adds its two partial sums first, so that one all-reduce serves both branches.
    NodeId add_after_one_all_reduce(NodeId x) {
        std::vector<NodeId> sums;
        on_each_device([&](const Shard& /*shard*/) {
            for (Branch* branch : {&attn_, &ffn_}) {
                branch->partials[sums.size()] = unless_muted(*branch, branch->partials[sums.size()]);
            }
            sums.push_back(emit_.op("sum", Part::LocalSum, Role::Shared, ops::add(),
                                    {attn_.partials[sums.size()], ffn_.partials[sums.size()]}));
        });
        std::vector<NodeId> terms{x, emit_.op("all_reduce", Part::AllReduce, Role::Link, ops::all_reduce(), sums)};
        for (Branch* branch : {&attn_, &ffn_}) {
            terms.push_back(emit_.muted(branch->name) ? no_node : bias(*branch));
            branch->partials.push_back(terms.back());
            emit_.op(branch->name + ".out", Part::BranchTotal, branch->role, ops::add(), branch->partials);
        }
        return add_to_stream("resid_post", terms);
    }

    NodeId add_to_stream(std::string_view name, std::vector<NodeId> terms) {
        return emit_.op(name, Part::ResidualAdd, Role::Stream, ops::add(), std::move(terms));
    }

    Emitter& emit_;
    KvCache& cache_;
    BlockRecord& record_;
    const Spec& spec_ = emit_.spec;
    Branch attn_{"attn", Role::Attention, "o", Part::AttentionOut, {}};
    Branch ffn_{"ffn", Role::Ffn, "down", Part::FfnDown, {}};
};

}  // namespace

NodeId emit_norm(Emitter& emit, std::string_view name, Part part, const std::string& weights, NodeId x) {
    // The norm between passes borrows the final norm's weights.
    const Part owner = part == Part::PassNorm ? Part::FinalNorm : part;
    return emit.op(name, part, Role::Norm, ops::norm(emit.spec.norm, emit.spec.norm_epsilon),
                   {x, emit.weight(weights + ".gain", owner), emit.weight(weights + ".bias", owner)});
}

NodeId emit_block(Emitter& emit, KvCache& cache, NodeId stream) {
    BlockRecord record{emit.place, emit.prefix.full + emit.layer(), {std::ssize(emit.graph.nodes), 0}, stream};
    const Emitter::Scope scope(emit, emit.layer() + ".", Emitter::Scope::Level::Block);
    emit.alias("resid_pre", stream);

    BlockBuilder builder(emit, cache, record);
    record.stream_out = emit.spec.block == Block::Serial ? builder.serial(stream) : builder.parallel(stream);
    builder.record_pooled_heads();
    record.nodes.size = std::ssize(emit.graph.nodes) - record.nodes.first;
    return emit.graph.calls.back().blocks.emplace_back(std::move(record)).stream_out;
}

}  // namespace blockscope
