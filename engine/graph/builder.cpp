#include "engine/graph/builder.h"

#include <fmt/core.h>

#include "engine/graph/block.h"
#include "engine/ops/ops.h"

namespace blockscope {

const CallRecord& GraphBuilder::add_call(Range tokens, Index batch) {
    const Spec& spec = emit_.spec;
    emit_.place = {.call = std::ssize(emit_.graph.calls)};
    CallRecord& call = emit_.graph.calls.emplace_back();
    call.nodes.first = std::ssize(emit_.graph.nodes);
    call.tokens = tokens;

    const Shape id_shape{batch, {}, {Axis::Token, tokens.size, tokens.first}, {}};
    call.ids = emit_.op("tokens", Part::Tokens, Role::Stream, ops::given(id_shape), {});
    call.embedding = embed(call.ids);  // [T, width]

    NodeId x = layers(Stage::Prelude, spec.prelude_layers, call.embedding);
    for (Index pass = 0; pass < spec.loops; ++pass) {
        const Emitter::Scope scope(emit_, fmt::format("pass{}.", pass + 1));
        emit_.place.pass = pass;
        x = layers(Stage::Loop, spec.layers, x);
        if (pass + 1 == spec.loops) break;
        if (spec.norm_between_passes) x = emit_norm(emit_, "norm", Part::PassNorm, "final_norm", x);
        score_exit(x);
    }
    x = layers(Stage::Coda, spec.coda_layers, x);

    call.final_norm = emit_norm(emit_, "final_norm", Part::FinalNorm, "final_norm", x);
    score_exit(call.final_norm);
    const NodeId head =
        spec.tied_head ? emit_.weight("embed.tokens", Part::TokenEmbedding) : emit_.weight("head.weight", Part::Logits);
    call.logits = emit_.op("logits", Part::Logits, Role::Output, ops::matmul(spec.tied_head),
                           {call.final_norm, head, emit_.weight("head.bias", Part::Logits)});  // [T, vocabulary]
    call.probabilities = emit_.op("probabilities", Part::Probabilities, Role::Output, ops::softmax(), {call.logits});

    call.cache = cache_.end_call(emit_);
    call.nodes.size = std::ssize(emit_.graph.nodes) - call.nodes.first;
    return call;
}

NodeId GraphBuilder::embed(NodeId ids) {
    const bool learned = emit_.spec.positions == Positions::Learned;
    const NodeId words = emit_.op(learned ? "embed.token" : "embed", Part::TokenEmbedding, Role::Stream,
                                  ops::lookup(false), {ids, emit_.weight("embed.tokens", Part::TokenEmbedding)});
    if (!learned) return words;
    const NodeId places = emit_.op("embed.position", Part::PositionEmbedding, Role::Stream, ops::lookup(true),
                                   {ids, emit_.weight("embed.positions", Part::PositionEmbedding)});
    return emit_.op("embed", Part::Embedding, Role::Stream, ops::add(), {words, places});
}

NodeId GraphBuilder::layers(Stage stage, Index count, NodeId stream) {
    const Emitter::Scope scope(emit_, "");
    emit_.place.stage = stage;
    for (emit_.place.layer = 0; emit_.place.layer < count; ++emit_.place.layer)
        stream = emit_block(emit_, cache_, stream);
    return stream;
}

void GraphBuilder::score_exit(NodeId stream) {
    if (!emit_.spec.exit_gate) return;
    const NodeId logit = emit_.op(
        "exit_logit", Part::ExitGate, Role::Output, ops::matmul(),
        {stream, emit_.weight("exit_gate.weight", Part::ExitGate), emit_.weight("exit_gate.bias", Part::ExitGate)});
    const NodeId score = emit_.op("exit_score", Part::ExitGate, Role::Output, ops::sigmoid(), {logit});
    emit_.graph.calls.back().exit_scores.push_back(score);
}

}  // namespace blockscope
