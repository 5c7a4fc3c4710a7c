#include "app/session/runs/narration.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string_view matrix_letter(const Graph& graph, NodeId id) {
    const Part matrix = carried_matrix(graph, id);
    return matrix == Part::Query ? "Q" : matrix == Part::Key ? "K" : "V";
}

std::string_view matrix_noun(const Graph& graph, NodeId id) {
    const Part matrix = carried_matrix(graph, id);
    return matrix == Part::Query ? "queries" : matrix == Part::Key ? "keys" : "values";
}

std::string_view activation_title(Activation activation) {
    constexpr std::array<std::string_view, 5> titles{"ReLU", "ReLU²", "GELU", "GELU (tanh)", "SiLU"};
    return titles.at(static_cast<std::size_t>(activation));
}

std::string_view branch_noun(const Node& node) {
    return node.name.find("ffn.") != std::string::npos ? "the FFN" : "attention";
}

std::string weight_title(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 17> owners{{
        {"embed.tokens", "Embedding table"},
        {"embed.positions", "Position table"},
        {"zeros", "Zeros"},
        {"per_shard", "Stored fused"},
        {"fused", "Fused"},
        {"attn.q", "Q"},
        {"attn.k", "K"},
        {"attn.v", "V"},
        {"attn.o.", "Output"},
        {"ffn.gate", "FFN gate"},
        {"ffn.up", "FFN up"},
        {"ffn.down", "FFN down"},
        {"final_norm", "Final norm"},
        {"out_norm", "Sandwich norm"},
        {"norm", "Norm"},
        {"exit_gate", "Exit gate"},
        {"head", "Output head"},
    }};
    const auto has = [&](std::string_view piece) { return name.find(piece) != std::string_view::npos; };
    const std::string_view kind = has(".gain") ? " gain" : has(".bias") ? " bias" : has(".weight") ? " weights" : "";
    for (const auto& [piece, owner] : owners) {
        if (has(piece)) return fmt::format("{}{}", owner, kind);
    }
    return std::string(name);
}

std::string attention_sentence(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const bool one = node.place.head >= 0;
    const std::string who = one ? fmt::format("Head {}", node.place.head + 1) : "Each head";
    const std::string_view noun = matrix_noun(run.graph(), id);
    switch (node.part) {
        case Part::Query:
        case Part::Key:
        case Part::Value:
            if (node.op->kind() != "matmul")
                return fmt::format("{} {} are cut out of the fused result.", one ? who + "'s" : "The", noun);
            if (one)
                return fmt::format("{} makes its {} with columns {} of the {} weights.", who, noun,
                                   range_text(node.shape.columns.range()), matrix_letter(run.graph(), id));
            return fmt::format("One matmul makes the {}: {}.", noun,
                               node.part == Part::Query ? "what each token looks for"
                               : node.part == Part::Key ? "what each token can be found by"
                                                        : "what each token hands on");
        case Part::Split: return fmt::format("The {}' columns are regrouped by head; no number changes.", noun);
        case Part::Rotate:
            return fmt::format("The {} are turned by an angle that grows with the token's position.", noun);
        case Part::CacheWrite:
            return fmt::format(
                "The new {} are stored in the cache{}.", noun,
                node.inputs.size() > 1 ? ", after those of the earlier tokens" : " for later tokens to read");
        case Part::Scores: return who + " scores its queries against the keys; later tokens are masked.";
        case Part::Pattern: return "Softmax turns each row of scores into shares of attention that sum to 1.";
        case Part::Mix: return who + " mixes the values, each by its share of attention.";
        case Part::MuteHead: return "A muted head's output is replaced by zeros.";
        case Part::Gather: return "The heads' outputs are laid side by side, in head order.";
        case Part::Pool: return "The heads' outputs are pooled into one head's width. The model does not use this.";
        default:
            return node.place.device >= 0
                       ? "The device's rows of the output matrix give a partial sum of attention's output."
                       : "The output matrix turns the heads' results into one change to the stream.";
    }
}

std::string stream_add_sentence(const Run& run, const Node& node) {
    if (run.spec().block != Block::Serial)
        return "Both branches' outputs are added to the stream at once; neither saw the other's.";
    return node.name.ends_with("resid_mid") ? "Attention's output is added to the stream, where the FFN will read it."
                                            : "The FFN's output is added to the stream, and the block is done.";
}

std::string with_true_minus(std::string text) {
    for (std::size_t at = text.find('-'); at != std::string::npos; at = text.find('-', at)) text.replace(at, 1, "−");
    return text;
}

}  // namespace

std::string title_of(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    const std::string_view letter = matrix_letter(run.graph(), id);
    switch (node.part) {
        case Part::Weight:
        case Part::ArrangedWeight: return weight_title(node.name);
        case Part::Tokens: return "Token ids";
        case Part::TokenEmbedding: return run.spec().positions == Positions::Learned ? "Token vector" : "Embedding";
        case Part::PositionEmbedding: return "Position vector";
        case Part::Embedding: return "Embedding";
        case Part::BranchNorm: return run.spec().norm == NormKind::Rms ? "RMSNorm" : "LayerNorm";
        case Part::Fused: return "Fused matmul";
        case Part::Query: return "Queries";
        case Part::Key: return "Keys";
        case Part::Value: return "Values";
        case Part::Split: return fmt::format("{} by head", letter);
        case Part::Rotate: return fmt::format("{} rotated", letter);
        case Part::CacheWrite: return fmt::format("{} cache", letter);
        case Part::Scores: return "Scores";
        case Part::Pattern: return "Pattern";
        case Part::Mix: return "Head outputs";
        case Part::MuteHead: return "Head muted";
        case Part::Gather: return "Concatenated";
        case Part::Pool: return run.plan().gather == Gather::Mean ? "Mean of heads" : "Sum of heads";
        case Part::AttentionOut: return "Attention out";
        case Part::FfnGate: return "FFN gate";
        case Part::FfnUp: return "FFN up";
        case Part::Activation: return std::string(activation_title(run.spec().activation));
        case Part::Gating: return "Gate × up";
        case Part::FfnDown: return "FFN down";
        case Part::LocalSum: return fmt::format("Device {}'s sum", node.place.device + 1);
        case Part::AllReduce: return "All-reduce";
        case Part::Bias: return "Plus bias";
        case Part::OutNorm: return "Sandwich norm";
        case Part::Mute: return "Muted";
        case Part::BranchTotal: return node.role == Role::Ffn ? "FFN total" : "Attention total";
        case Part::ResidualAdd: return "Stream";
        case Part::PassNorm: return "Pass norm";
        case Part::ExitGate: return node.op->kind() == "matmul" ? "Exit logit" : "Exit score";
        case Part::FinalNorm: return "Final norm";
        case Part::Logits: return "Logits";
        case Part::Probabilities: return "Probabilities";
        case Part::CacheKeep: break;
    }
    return fmt::format("{} {}", letter, node.op->kind() == "mean" ? "mean" : "kept");
}

std::string sentence_of(const Run& run, NodeId id) {
    const Node& node = run.graph()[id];
    switch (node.part) {
        case Part::Weight: return "Weights are stored in the model and are the same for every prompt.";
        case Part::ArrangedWeight: return "Stored weights, cut or joined for this arrangement of the work.";
        case Part::Tokens:
            if (node.place.call == 0)
                return fmt::format("The prompt enters as {}.", counted(node.shape.rows.size, "token id"));
            return run.plan().use_cache ? "Only the newly chosen token enters; the earlier ones are in the cache."
                                        : "With no cache, the whole text enters again, with the newly chosen token.";
        case Part::TokenEmbedding: return "Each token's id picks a row of the embedding table.";
        case Part::PositionEmbedding: return "Each token's position picks a row of the position table.";
        case Part::Embedding: return "Token and position vectors are added: the residual stream begins.";
        case Part::BranchNorm:
            if (run.spec().block == Block::Parallel)
                return "One norm rescales a copy of the stream for both attention and the FFN.";
            return fmt::format("A norm rescales a copy of the stream for {} to read.", branch_noun(node));
        case Part::Fused:
            if (node.role == Role::Ffn) return "One matmul makes the FFN's gate and its hidden layer.";
            return node.role == Role::Shared ? "One matmul makes Q, K, V and the FFN's hidden layer."
                                             : "One matmul makes Q, K and V.";
        case Part::FfnGate:
        case Part::FfnUp:
            if (node.op->kind() != "matmul") return "The FFN's columns are cut out of the fused result.";
            return fmt::format("The FFN turns each token, on its own, into {} {} columns.", node.shape.columns.size,
                               node.part == Part::FfnGate ? "gate" : "hidden");
        case Part::Activation:
            return fmt::format("{} bends each number on its own; without a bend the FFN would be one matrix.",
                               activation_title(run.spec().activation));
        case Part::Gating: return "The gate scales each hidden column.";
        case Part::FfnDown:
            return node.place.device >= 0
                       ? "The device's rows of the down matrix give a partial sum of the FFN's output."
                       : "The FFN maps its hidden columns back to the stream's width.";
        case Part::LocalSum: return "The device adds its two partial sums, so that one all-reduce can carry both.";
        case Part::AllReduce: return "The devices exchange their partial sums, and each ends up with the total.";
        case Part::Bias: return "The bias is added once, after the all-reduce.";
        case Part::OutNorm:
            return fmt::format("A second norm rescales {}'s output before it joins the stream.", branch_noun(node));
        case Part::Mute: return fmt::format("Muted: {}'s output is replaced by zeros.", branch_noun(node));
        case Part::BranchTotal: return "The devices' parts put together, to be looked at; no device computes this.";
        case Part::ResidualAdd: return stream_add_sentence(run, node);
        case Part::PassNorm: return "The stream itself is normalised, and goes round through the same weights again.";
        case Part::ExitGate: return "The exit gate scores stopping here; the last pass is used whatever it says.";
        case Part::FinalNorm: return "The final norm rescales the stream for the output head.";
        case Part::Logits: return "The output head gives every token of the vocabulary a score: its logit.";
        case Part::Probabilities:
            if (!run.request.setup.sampling.greedy())
                return "Softmax gives the model's own probabilities. The draw also applies temperature, top-k and "
                       "top-p.";
            return "Softmax turns the logits into probabilities, and the last row chooses the next token.";
        case Part::CacheKeep:
            if (node.op->kind() == "mean")
                return fmt::format("The passes' {} are averaged, to be kept as one.", matrix_noun(run.graph(), id));
            if (run.plan().cache == CachePolicy::PerPass || run.spec().loops == 1)
                return "The cache drops the tokens that have left the window.";
            return fmt::format("The call is over: the cache keeps one set of {} per layer and drops the rest.",
                               matrix_noun(run.graph(), id));
        default: return attention_sentence(run, id);
    }
}

std::string context_caveat(const View& view) {
    if (const std::optional<Index> end = view.run.ending_call(); end && *end < view.focus.call) {
        return fmt::format("The model ended its text with token {}, its end token. It was made to go on.",
                           std::ssize(view.run.request.prompt) + *end + 1);
    }
    const NamedModel& source = view.run.source();
    const Index trained = source.task ? source.task->tokens : source.model.spec.max_positions;
    if (source.origin == NamedModel::Origin::Untrained || view.run.spec().positions == Positions::Learned ||
        view.call().tokens.end() <= trained)
        return {};
    return fmt::format(
        "This model was {} {} at most. Rotary positions let it read {}, but its answers may mean little.",
        source.task ? "trained on" : "made for", counted(trained, "token"), grouped(view.call().tokens.end()));
}

std::string place_text(const Spec& spec, const Place& place) {
    std::vector<std::string> pieces;
    if (place.stage == Stage::Prelude) pieces.push_back(fmt::format("prelude {}", place.layer + 1));
    if (place.stage == Stage::Coda) pieces.push_back(fmt::format("coda {}", place.layer + 1));
    if (place.pass >= 0 && spec.loops > 1) pieces.push_back(fmt::format("pass {}", place.pass + 1));
    if (place.stage == Stage::Loop && (spec.layers > 1 || pieces.empty()))
        pieces.push_back(fmt::format("layer {}", place.layer + 1));
    if (place.device >= 0) pieces.push_back(fmt::format("device {}", place.device + 1));
    return joined(pieces, " · ");
}

std::string shape_text(const Shape& shape, bool named) {
    constexpr std::array<std::string_view, 8> nouns{"",       "head",  "token",    "key",
                                                    "column", "input", "token id", "position"};
    std::vector<std::string> sizes;
    for (const Dim& dim : {shape.planes, shape.rows, shape.columns}) {
        if (dim.axis != Axis::None)
            sizes.push_back(named ? counted(dim.size, nouns.at(static_cast<std::size_t>(dim.axis)))
                                  : std::to_string(dim.size));
    }
    return joined(sizes, " × ");
}

std::string cell_text(const Run& run, const CellRef& ref) {
    const Node& node = run.graph()[ref.node];
    const Part matrix = carried_matrix(run.graph(), ref.node);
    const bool shared = (matrix == Part::Key || matrix == Part::Value) && run.spec().kv_heads < run.spec().heads;
    std::vector<std::string> pieces;
    if (node.place.head >= 0) pieces.push_back(fmt::format("head {}", node.place.head + 1));
    const auto add = [&](const Dim& dim, Index index) {
        const Index at = dim.first + index;
        if (dim.axis == Axis::Head) pieces.push_back(fmt::format("{}head {}", shared ? "KV " : "", at + 1));
        if (dim.axis == Axis::Token) pieces.push_back(fmt::format("token {} ({})", at + 1, run.token_at(at)));
        if (dim.axis == Axis::Key) pieces.push_back(fmt::format("key {} ({})", at + 1, run.token_at(at)));
        if (dim.axis == Axis::Column) pieces.push_back(fmt::format("column {}", at));
        if (dim.axis == Axis::Input) pieces.push_back(fmt::format("row {}", at));
        if (dim.axis == Axis::Vocabulary) pieces.push_back(fmt::format("id {} ({})", at, run.word(at)));
        if (dim.axis == Axis::Position) pieces.push_back(fmt::format("for token {}", at + 1));
    };
    add(node.shape.planes, ref.cell.plane);
    add(node.shape.rows, ref.cell.row);
    add(node.shape.columns, ref.cell.column);
    return joined(pieces, " · ");
}

std::string range_text(Range range) {
    return range.size == 1 ? std::to_string(range.first) : fmt::format("{}–{}", range.first, range.last());
}

std::string number_text(double value, int digits) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "−∞" : "∞";
    if (value == 0) return "0";
    const double size = std::abs(value);
    if (size < 1e-5 * 0.999 || size >= 1e7) return with_true_minus(fmt::format("{:.{}g}", value, digits));
    std::string text =
        fmt::format("{:.{}f}", value, std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(size)))));
    if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return with_true_minus(text);
}

std::string change_text(double value, double before) {
    const int digits = number_text(value) == number_text(before) ? 9 : 4;
    return fmt::format("{}, changed from {} by the interventions", number_text(value, digits),
                       number_text(before, digits));
}

std::string fixed_text(double value, int decimals, bool with_sign) {
    if (!std::isfinite(value) || std::abs(value) >= 1e7) return number_text(value, 2);
    std::string size = fmt::format("{:.{}f}", std::abs(value), decimals);
    if (size.find_first_not_of("0.") == std::string::npos) return size;
    return (value < 0 ? "−" : with_sign ? "+" : "") + size;
}

}  // namespace blockscope
