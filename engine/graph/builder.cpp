#include "engine/graph/builder.h"

#include <fmt/core.h>

#include "engine/graph/block.h"
#include "engine/model/layers.h"
#include "engine/ops/ops.h"

namespace blockscope {

const CallRecord& GraphBuilder::add_call(Range tokens, Index batch) {
    const Spec& spec = emit_.model;
    emit_.place = {.call = std::ssize(emit_.graph.calls)};
    CallRecord& call = emit_.graph.calls.emplace_back();
    call.nodes.first = std::ssize(emit_.graph.nodes);
    call.tokens = tokens;

    const Shape id_shape{batch, {}, {Axis::Token, tokens.size, tokens.first}, {}};
    call.ids = emit_.op("tokens", Part::Tokens, Role::Stream, ops::given(id_shape), {});
    call.embedding = embed(call.ids);  // [T, width]

    const NodeId prelude = layers(Stage::Prelude, call.embedding);
    NodeId x = prelude;
    for (Index pass = 0; pass < spec.loops; ++pass) {
        const Emitter::Scope scope(emit_, fmt::format("pass{}.", pass + 1));
        emit_.place.pass = pass;
        if (spec.adapter) x = adapt(x, prelude);
        x = layers(Stage::Loop, x);
        if (pass + 1 == spec.loops) break;
        if (spec.norm_between_passes) x = emit_norm(emit_, "norm", Part::PassNorm, "final_norm", x);
        score_exit(x);
    }
    x = layers(Stage::Coda, x);

    call.final_norm = emit_norm(emit_, "final_norm", Part::FinalNorm, "final_norm", x);
    score_exit(call.final_norm);
    read_out(call);

    call.cache = cache_.end_call(emit_);
    call.nodes.size = std::ssize(emit_.graph.nodes) - call.nodes.first;
    return call;
}

NodeId GraphBuilder::embed(NodeId ids) {
    const bool learned = emit_.model.positions == Positions::Learned;
    const bool scaled = emit_.model.embedding_scale != 1;
    NodeId words = emit_.op(learned || scaled ? "embed.token" : "embed", Part::TokenEmbedding, Role::Stream,
                            ops::lookup(false), {ids, emit_.weight("embed.tokens", Part::TokenEmbedding)});
    if (scaled) {
        words = emit_.op(learned ? "embed.scaled" : "embed", Part::EmbeddingScale, Role::Stream,
                         ops::scale(emit_.model.embedding_scale), {words});
    }
    if (!learned) return words;
    const NodeId places = emit_.op("embed.position", Part::PositionEmbedding, Role::Stream, ops::lookup(true),
                                   {ids, emit_.weight("embed.positions", Part::PositionEmbedding)});
    return emit_.op("embed", Part::Embedding, Role::Stream, ops::add(), {words, places});
}

NodeId GraphBuilder::layers(Stage stage, NodeId stream) {
    const Emitter::Scope scope(emit_, "");
    emit_.place.stage = stage;
    for (const LayerRun& run : layer_runs(emit_.model, stage)) {
        emit_.place.layer = run.layer;
        emit_.place.again = run.again;
        emit_.spec = layer_spec(emit_.model, stage, run.layer);
        stream = emit_block(emit_, cache_, stream);
    }
    return stream;
}

NodeId GraphBuilder::adapt(NodeId stream, NodeId prelude) {
    const NodeId both = emit_.op("adapter_in", Part::AdapterInput, Role::Stream, ops::concatenate(), {stream, prelude});
    return emit_.linear("adapter", Part::Adapter, Role::Stream, "adapter", both, false);
}

void GraphBuilder::read_out(CallRecord& call) {
    const Spec& spec = emit_.model;
    const bool adjusted = spec.logit_scale != 1 || spec.logit_cap > 0;
    const NodeId weight =
        spec.tied_head ? emit_.weight("embed.tokens", Part::TokenEmbedding) : emit_.weight("head.weight", Part::Logits);
    call.head =
        emit_.op(adjusted ? "raw_logits" : "logits", Part::Logits, Role::Output, ops::matmul(spec.tied_head),
                 {call.final_norm, weight, emit_.bias("head", Part::Logits, spec.biases.head)});  // [T, vocabulary]
    call.logits = !adjusted ? call.head
                            : emit_.op("logits", Part::LogitScale, Role::Output,
                                       ops::scale(spec.logit_scale, spec.logit_cap), {call.head});
    call.probabilities = emit_.op("probabilities", Part::Probabilities, Role::Output, ops::softmax(), {call.logits});
}

void GraphBuilder::score_exit(NodeId stream) {
    if (!emit_.model.exit_gate) return;
    const NodeId logit = emit_.linear("exit_logit", Part::ExitGate, Role::Output, "exit_gate", stream, true);
    const NodeId score = emit_.op("exit_score", Part::ExitGate, Role::Output, ops::sigmoid(), {logit});
    emit_.graph.calls.back().exit_scores.push_back(score);
}

}  // namespace blockscope
