#include "engine/graph/inference.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace blockscope {
namespace {

Plan with_mutes(Plan plan, std::vector<std::string> mute) {
    plan.mute = std::move(mute);
    return plan;
}

}  // namespace

Inference::Inference(const Spec& spec, const Plan& plan, Weights weights, std::vector<Intervention> interventions,
                     std::optional<Descent> backward)
    : builder_(spec, plan), trace_(std::move(weights), std::move(interventions)), backward_(backward) {}

Steps<> Inference::feed(std::span<const Index> ids, const Inference* base) {
    if (ids.empty()) throw InputError("The prompt is empty: give at least one token.");
    const Index total = std::ssize(ids_) + std::ssize(ids);
    if (spec().positions == Positions::Learned && total > spec().max_positions) {
        throw InputError(fmt::format("This model has learned positions for {}, and this would be {}.",
                                     counted(spec().max_positions, "token"), total));
    }
    for (const Index id : ids) {
        if (id < 0 || id >= spec().vocabulary) {
            throw InputError(fmt::format("Token id {} is not in the vocabulary, whose ids run from 0 to {}.", id,
                                         spec().vocabulary - 1));
        }
    }
    const Index first = plan().use_cache ? std::ssize(ids_) : 0;
    ids_.insert(ids_.end(), ids.begin(), ids.end());
    builder_.add_call({first, total - first});
    if (backward_ && graph().calls.size() == 1) {
        require_loss(ids);
        builder_.add_backward(*backward_);
    }
    const std::span<const Index> computed = std::span(ids_).subspan(first);
    if (base == nullptr || base->spec() != spec() || with_mutes(base->plan(), plan().mute) != plan())
        return trace_.run_next(graph(), computed);
    return trace_.run_next(graph(), computed, BaseRun{base->graph(), base->trace()});
}

std::span<const float> Inference::logits(Index call) const {
    const TensorView& all = trace_[graph().calls[call].logits];
    return all.row(all.shape.rows.size - 1);
}

void require_loss(std::span<const Index> prompt) {
    if (prompt.size() > 1) return;
    throw InputError("A loss needs a prompt of two tokens or more, as each is predicted from those before it.");
}

Steps<Inference> rerun_with(const Inference& base, std::vector<std::string> mute,
                            std::vector<Intervention> interventions) {
    Inference run(base.spec(), with_mutes(base.plan(), std::move(mute)), base.trace().weights(),
                  std::move(interventions));
    for (const CallRecord& call : base.graph().calls) {
        const std::span<const Index> ids = std::span(base.ids()).first(call.tokens.end()).subspan(run.ids().size());
        co_await run.feed(ids, &base);
    }
    co_return run;
}

}  // namespace blockscope
