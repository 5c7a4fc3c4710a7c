#include "engine/cost/cost.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/cost/extra_counts.h"
#include "engine/graph/single_block.h"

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

CostPart cost_part_of(const Node& node) {
    if (node.part == Part::Scores || node.part == Part::Mix) return CostPart::Context;
    if (node.part == Part::ExitGate) return CostPart::ExitGate;
    switch (node.role) {
        case Role::Attention: return CostPart::Attention;
        case Role::Ffn: return CostPart::Ffn;
        case Role::Norm: return CostPart::Norms;
        case Role::Output: return CostPart::Head;
        default: return CostPart::Embedding;
    }
}

/// The graph of one decoding step through one block. Fusing, muting and the order of heads change no count.
GraphBuilder decode_step(const CostQuery& query, Index devices) {
    const Index first = query.plan.use_cache ? query.context - 1 : 0;
    return single_block(query.spec, {.use_cache = query.plan.use_cache, .devices = devices},
                        {first, query.context - first});
}

/// How many layers have a node like this one, or 1 for a node outside the blocks. Extras take the place of some.
Index times_in_model(const CostQuery& query, const Node& node, const LayerCount& all, const LayerCount& with_experts,
                     Index LayerCount::*which) {
    if (node.place.layer < 0) return 1;
    if (node.role == Role::Attention && query.extras.latent) return 0;
    return all.*which - (node.role == Role::Ffn ? with_experts.*which : 0);
}

void add_graph(Ledger& ledger, const CostQuery& query, const Graph& whole, const Graph& split) {
    const LayerCount all{query.spec.distinct_layers(), query.spec.executed_layers()};
    const LayerCount with_experts = expert_layers(query.spec, query.extras);

    // A weight belongs to its first reader, so a tied head's matrix counts as the embedding.
    std::vector<bool> counted_already(whole.nodes.size());
    for (const Node& node : whole.nodes) {
        for (const NodeId input : node.inputs) {
            if (whole[input].part != Part::Weight || counted_already[input]) continue;
            counted_already[input] = true;
            const Index times = times_in_model(query, node, all, with_experts, &LayerCount::distinct);
            ledger.add(cost_part_of(node), checked_product(times, whole[input].shape.size()), 0);
        }
    }
    for (const NodeId id : split.steps) {
        const Index times = times_in_model(query, split[id], all, with_experts, &LayerCount::executed);
        if (times > 0) ledger.add(cost_part_of(split[id]), 0, checked_product(times, split.flops(id)));
    }
}

void add_extras(Ledger& ledger, const CostQuery& query) {
    const Spec& spec = query.spec;
    const Index tokens = query.plan.use_cache ? 1 : query.context;
    for (const ExtraCount& extra : extra_counts(spec, query.extras)) {
        ledger.add(extra.part, checked_product(extra.layers.distinct, extra.parameters),
                   checked_product(2, tokens, extra.layers.executed, extra.multiplied));
    }
    if (!query.extras.latent) return;
    ledger.add(CostPart::Context, 0,
               checked_product(2, tokens, spec.executed_layers(), tokens_looked_at(query), spec.heads,
                               latent_context_width(*query.extras.latent)));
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
    if ((query.extras.latent || query.extras.experts) && query.plan.devices > 1) {
        throw InputError("Latent attention and experts are costed on one device only.", {{"devices", "1"}});
    }
}

Index packed_bytes(Index values, Index bits) {
    return checked_sum(checked_product(values / 8, bits), (values % 8 * bits + 7) / 8);
}

Cost cost_of(const CostQuery& query) {
    validate(query);
    const Spec& spec = query.spec;
    const GraphBuilder whole = decode_step(query, 1);
    const GraphBuilder split = decode_step(query, query.plan.devices);

    Ledger ledger;
    add_graph(ledger, query, whole.graph(), split.graph());
    add_extras(ledger, query);
    Cost cost = ledger.totals();

    cost.active_parameters = cost.parameters;
    for (const ExtraCount& extra : extra_counts(spec, query.extras)) {
        cost.active_parameters -= extra.layers.distinct * extra.idle;
    }

    if (!query.plan.use_cache) return cost;
    const Index per_layer = query.extras.latent
                                ? checked_product(query.extras.latent->cached_values(), tokens_looked_at(query))
                                : split.graph().cached_values(0);
    const Index kept = query.plan.cache == CachePolicy::PerPass ? spec.executed_layers() : spec.distinct_layers();
    cost.cache_bytes = packed_bytes(checked_product(kept, per_layer), query.cache_bits);
    cost.peak_cache_bytes = packed_bytes(checked_product(spec.executed_layers(), per_layer), query.cache_bits);
    return cost;
}

std::vector<std::string> cost_notes(const CostQuery& query) {
    const Spec& spec = query.spec;
    std::vector<std::string> notes;
    if (!query.plan.use_cache) {
        notes.push_back(fmt::format("The cache is off, so the step computes {} from the start, masked scores included.",
                                    counted(query.context, "token")));
    } else if (tokens_looked_at(query) < query.context) {
        notes.push_back(fmt::format("The sliding window caps t at {} of the {} tokens.", grouped(spec.window),
                                    grouped(query.context)));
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
    if (query.extras.latent) {
        notes.push_back(fmt::format("Latent attention caches {} values per token and layer, whatever kv_heads is.",
                                    query.extras.latent->cached_values()));
    }
    if (const auto& experts = query.extras.experts) {
        notes.push_back(fmt::format("A token uses {} of {} routed experts and {} shared; FLOPs count only those.",
                                    experts->chosen, experts->routed, experts->shared));
    }
    return notes;
}

}  // namespace blockscope
