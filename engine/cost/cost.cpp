#include "engine/cost/cost.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/graph/single_block.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

/// Parameters and FLOPs by CostPart.
class Ledger {
public:
    void add(CostPart part, Index parameters, Index flops) {
        PartCost& line = lines_.at(static_cast<std::size_t>(part));
        line = {part, checked_sum(line.parameters, parameters), checked_sum(line.decode_flops, flops)};
    }

    Cost totals() const {
        Cost cost;
        for (const PartCost& line : lines_) {
            if (line.parameters == 0 && line.decode_flops == 0) continue;
            cost.parts.push_back(line);
            cost.parameters = checked_sum(cost.parameters, line.parameters);
            cost.decode_flops = checked_sum(cost.decode_flops, line.decode_flops);
        }
        return cost;
    }

private:
    std::array<PartCost, names(CostPart{}).size()> lines_{};
};

CostPart cost_part_of(const Node& node, const Spec& layer) {
    if (node.part == Part::Scores || node.part == Part::Mix) return CostPart::Context;
    if (node.part == Part::ExitGate) return CostPart::ExitGate;
    if (node.part == Part::Adapter) return CostPart::Adapter;
    if (node.part == Part::LatentNorm || node.part == Part::QueryKeyNorm) return CostPart::Norms;
    switch (node.role) {
        case Role::Attention: return CostPart::Attention;
        case Role::Ffn: return layer.has_experts() ? CostPart::Experts : CostPart::Ffn;
        case Role::Norm: return CostPart::Norms;
        case Role::Output: return CostPart::Head;
        default: return CostPart::Embedding;
    }
}

/// The graph of one decoding step through one block. Fusing, muting and the order of heads change no count.
GraphBuilder decode_step(const CostQuery& query, const Spec& layer, Index devices) {
    const Index first = query.plan.use_cache ? query.context - 1 : 0;
    return single_block(layer, {.use_cache = query.plan.use_cache, .devices = devices}, {first, query.context - first});
}

bool is_routed(Part part) {
    return part == Part::ExpertGate || part == Part::ExpertUp || part == Part::ExpertDown;
}

/// Returns how many of them a token does not use. What is outside the blocks counts with the `first` group alone.
Index add_parameters(Ledger& ledger, const Graph& graph, const LayerGroup& group, bool first) {
    // A weight belongs to its first reader, so a tied head's matrix counts as the embedding.
    std::vector<bool> counted_already(graph.nodes.size());
    Index in_layer = 0;
    Index routed = 0;
    for (const Node& node : graph.nodes) {
        const bool in_block = node.place.layer >= 0;
        for (const NodeId input : node.inputs) {
            if (graph[input].part != Part::Weight || counted_already[input] || node.part == Part::Choice) continue;
            counted_already[input] = true;
            const Index size = graph[input].shape.size();
            ledger.add(cost_part_of(node, group.spec),
                       checked_product(in_block ? group.stored
                                       : first  ? 1
                                                : 0,
                                       size),
                       0);
            if (in_block) in_layer += size;
            if (is_routed(node.part)) routed += size;
        }
    }
    const Experts& experts = group.spec.experts;
    const Index passed_over = routed == 0 ? 0 : routed / experts.count * (experts.count - experts.chosen);
    return group.skipped * in_layer + (group.stored - group.skipped) * passed_over;
}

void add_flops(Ledger& ledger, const Graph& graph, const LayerGroup& group, bool first, Index loops) {
    for (const NodeId id : graph.steps) {
        const Place& place = graph[id].place;
        const Index times = place.layer >= 0 ? group.executed(loops) : !first ? 0 : place.pass >= 0 ? loops : 1;
        ledger.add(cost_part_of(graph[id], group.spec), 0, checked_product(times, graph.flops(id)));
    }
}

std::string window_note(const CostQuery& query) {
    const Spec& spec = query.spec;
    const Index windowed = spec.distinct_layers() - spec.full_layers.count({0, spec.distinct_layers()});
    return fmt::format(
        "The sliding window caps t at {} of the {} tokens{}.", grouped(spec.window), grouped(query.context),
        windowed == spec.distinct_layers() ? ""
                                           : fmt::format(", in {} of the {} layers", windowed, spec.distinct_layers()));
}

}  // namespace

void validate(const CostQuery& query) {
    validate(query.spec, query.plan);
    if (query.context < 1) {
        throw InputError(fmt::format("The context is {}, but must be at least 1 token.", query.context));
    }
    if (query.cache_bits < 1 || query.cache_bits > 64) {
        throw InputError(fmt::format("The cache has {} bits a value, but must have from 1 to 64.", query.cache_bits));
    }
}

Index tokens_looked_at(const CostQuery& query, const Spec& layer) {
    return query.plan.use_cache && layer.window > 0 ? std::min(query.context, layer.window) : query.context;
}

Index packed_bytes(Index values, Index bits) {
    return checked_sum(checked_product(values / 8, bits), (values % 8 * bits + 7) / 8);
}

Cost cost_of(const CostQuery& query) {
    validate(query);
    const Index loops = query.spec.loops;
    const std::vector<LayerGroup> groups = layer_groups(query.spec);
    Ledger ledger;
    Index unused = 0;
    Index kept = 0;
    Index peak = 0;
    for (const LayerGroup& group : groups) {
        const bool first = &group == groups.data();
        unused += add_parameters(ledger, decode_step(query, group.spec, 1).graph(), group, first);
        const GraphBuilder split = decode_step(query, group.spec, query.plan.devices);
        add_flops(ledger, split.graph(), group, first, loops);
        const Index cached = split.graph().cached_values(0);
        kept = checked_sum(
            kept, checked_product(cached, group.executed(query.plan.cache == CachePolicy::PerPass ? loops : 1)));
        peak = checked_sum(peak, checked_product(cached, group.executed(loops)));
    }
    Cost cost = ledger.totals();
    cost.active_parameters = cost.parameters - unused;
    cost.cache_bytes = packed_bytes(kept, query.cache_bits);
    cost.peak_cache_bytes = packed_bytes(peak, query.cache_bits);
    return cost;
}

std::vector<std::string> cost_notes(const CostQuery& query) {
    const Spec& spec = query.spec;
    std::vector<std::string> notes;
    if (!query.plan.use_cache) {
        notes.push_back(fmt::format("The cache is off, so the step computes {} from the start, masked scores included.",
                                    counted(query.context, "token")));
    } else if (tokens_looked_at(query, spec) < query.context) {
        notes.push_back(window_note(query));
    }
    if (query.plan.use_cache && query.plan.cache != CachePolicy::PerPass && spec.loops > 1) {
        notes.emplace_back(
            "The passes share one cache once a call ends. The peak is a cache per pass, which a prompt needs if it is "
            "read in chunks. In one piece, each pass could overwrite the last one's.");
    }
    if (query.plan.devices > spec.kv_heads) {
        notes.push_back(
            fmt::format("With {} on {} devices, each device computes and caches a copy. The copies count "
                        "in FLOPs and cache bytes, but not in parameters.",
                        counted(spec.kv_heads, "KV head"), query.plan.devices));
    }
    if (spec.positions == Positions::Learned && query.context > spec.max_positions) {
        notes.push_back(fmt::format("The model has learned positions for {} only, so it could not run at this context.",
                                    counted(spec.max_positions, "token")));
    }
    if (spec.has_latent()) {
        notes.push_back(fmt::format("Latent attention caches {} values per token and layer, whatever kv_heads is.",
                                    spec.latent.cached_width()));
    }
    if (spec.has_experts()) {
        notes.push_back(fmt::format("A token uses {} of {} routed experts and {} shared; FLOPs count only those.",
                                    spec.experts.chosen, spec.experts.count, spec.experts.shared));
    }
    if (!spec.rewiring.skipped.empty())
        notes.emplace_back("A skipped layer's parameters are still stored, but are not active.");
    if (!spec.rewiring.twice.empty())
        notes.emplace_back("A layer that runs twice has a cache for each run, and counts twice in L.");
    return notes;
}

}  // namespace blockscope
