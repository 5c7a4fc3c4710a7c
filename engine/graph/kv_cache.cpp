#include "engine/graph/kv_cache.h"

#include <utility>

#include "engine/ops/mistaken_ops.h"
#include "engine/ops/ops.h"

namespace blockscope {

NodeId KvCache::write(Emitter& emit, NodeId fresh, bool is_value, Range kv_heads) {
    if (!emit.plan.use_cache) return fresh;
    const std::string_view own_name = emit.spec.has_latent() ? "latent_cache" : is_value ? "v_cache" : "k_cache";
    const bool shared =
        emit.place.stage == Stage::Loop && emit.plan.cache != CachePolicy::PerPass && emit.model.loops > 1;

    // A shared slot is named without its "passN." so that every pass finds the same one.
    const std::size_t pass_length = shared ? emit.prefix.full.find('.') + 1 : 0;
    const NamePrefix name{emit.prefix.full.substr(pass_length).append(own_name),
                          emit.prefix.unsplit.substr(pass_length).append(own_name),
                          emit.prefix.block_size - pass_length};
    const auto [found, is_new] = slot_by_name_.try_emplace(name.full, slots_.size());
    if (is_new) slots_.push_back({name, {no_node, emit.place, is_value, kv_heads}, emit.spec.window});
    Slot& slot = slots_[found->second];
    if (shared) slot.kept.place.pass = -1;
    const bool has_start = !slot.appended.empty() || emit.graph[fresh].shape.rows.first == 0;
    if (shared && emit.plan.mistake_variant == "appended" && has_start)
        return append_every_pass(emit, own_name, slot, fresh);

    // A graph that starts in the middle of a text is only costed: its earlier rows have a shape and no values.
    NodeId older = slot.kept.node;
    const Shape shape = emit.graph[fresh].shape;
    if (older == no_node && shape.rows.first > 0) {
        Shape assumed = shape;
        assumed.rows = {Axis::Token, shape.rows.first, 0};
        older = emit.arranged("assumed." + name.full, {}, ops::given(assumed), {});
    }
    const Index visible = emit.spec.window > 0 ? checked_sum(emit.spec.window, shape.rows.size - 1) : 0;
    slot.written = emit.op(own_name, Part::CacheWrite, Role::Attention, ops::cache_append(visible), {older, fresh});
    slot.fresh.push_back(fresh);
    slot.kept.node = older;
    return slot.written;
}

/// The mask takes the cache's rows for tokens, so it hides all that lie past the newest token's position.
NodeId KvCache::append_every_pass(Emitter& emit, std::string_view name, Slot& slot, NodeId fresh) {
    slot.appended.push_back(fresh);
    const Index seen = emit.graph[fresh].shape.rows.range().end();
    std::vector<NodeId> pieces;
    for (Index rows = 0; rows < seen; rows += emit.graph[pieces.back()].shape.rows.size)
        pieces.push_back(slot.appended[pieces.size()]);
    // The new rows are written even where no token will see them.
    if (pieces.back() != fresh) pieces.push_back(fresh);
    return slot.written = emit.op(name, Part::CacheWrite, Role::Attention, ops::first_rows(seen), std::move(pieces));
}

NodeId KvCache::keep(Emitter& emit, const Slot& slot) {
    if (!slot.appended.empty()) return slot.written;
    const bool past_window = slot.window > 0 && emit.graph[slot.written].shape.rows.size > slot.window;
    if (slot.fresh.size() == 1 && !past_window) return slot.written;

    const Emitter::Scope scope(emit, "");
    NamePrefix outer = std::exchange(emit.prefix, slot.name);
    emit.place = {.call = emit.place.call};
    NodeId chosen = emit.plan.cache == CachePolicy::First ? slot.fresh.front() : slot.fresh.back();
    if (emit.plan.cache == CachePolicy::Mean && slot.fresh.size() > 1) {
        chosen = emit.op(".mean", Part::CacheKeep, Role::Attention, ops::mean(), slot.fresh);
    }
    const NodeId kept =
        emit.op(".kept", Part::CacheKeep, Role::Attention, ops::cache_append(slot.window), {slot.kept.node, chosen});
    emit.prefix = std::move(outer);
    return kept;
}

std::vector<CacheRecord> KvCache::end_call(Emitter& emit) {
    std::vector<CacheRecord> held;
    for (Slot& slot : slots_) {
        slot.kept.node = keep(emit, slot);
        slot.fresh.clear();
        held.push_back(slot.kept);
    }
    return held;
}

}  // namespace blockscope
