#include "app/session/runs/mistake_wording.h"

#include <algorithm>

#include "app/session/check/check_words.h"
#include "engine/base/text.h"
#include "engine/graph/mistake.h"

namespace blockscope::wording {
namespace {

std::string as_mistake(Mistake mistake, std::string_view variant) {
    const std::string sentence = mistake_sentence(mistake, variant);
    return "Mistake: " + lower_case(sentence.substr(0, 1)) + sentence.substr(1);
}

bool is_misread_weight(const Node& node) {
    return node.is_weight() && node.name.find(".misread.") != std::string::npos;
}

bool is_where_mistake_is_made(const Run& run, const Node& node) {
    const Plan& plan = run.plan();
    switch (plan.mistake) {
        case Mistake::NoScale:
        case Mistake::ScaleByWidth:
        case Mistake::NoMask: return node.part == Part::Scores;
        case Mistake::MaskAfterSoftmax:
        case Mistake::SoftmaxAxis: return node.part == Part::Pattern;
        case Mistake::SplitWithoutTranspose:
            return node.part == Part::Split || (node.part == Part::Gather && merges_by_view(plan));
        case Mistake::MergeWithoutTranspose:
        case Mistake::HeadOrder: return node.part == Part::Gather;
        case Mistake::WeightTransposed:
        case Mistake::FusedOrder:
            return is_misread_weight(node) || std::ranges::any_of(node.inputs, [&](NodeId input) {
                       return is_misread_weight(run.graph()[input]);
                   });
        case Mistake::RotaryStyle: return node.part == Part::Rotate;
        case Mistake::OneCacheForAllPasses:
            return node.part == Part::CacheWrite && node.place.stage == Stage::Loop &&
                   plan.mistake_variant == "appended";
        default: return false;
    }
}

/// Whether this step of the stream leaves out the stream before it.
bool drops_stream(const Run& run, const Node& node) {
    return node.part == Part::ResidualAdd && run.plan().mistake == Mistake::NoResidual &&
           (run.layer_at(node.place).block != Block::Serial ||
            makes_in_branch(run.plan(), Mistake::NoResidual, node.branch == Role::Attention ? "attn" : "ffn"));
}

std::string mistaken_addition_sentence(const Run& run, const Node& node) {
    const Plan& plan = run.plan();
    const bool serial = run.layer_at(node.place).block == Block::Serial;
    const bool attention = node.branch == Role::Attention;
    if (drops_stream(run, node) && !serial)
        return "Mistake: the sum of the two branches' outputs replaces the stream instead of being added to it.";
    if (drops_stream(run, node)) return as_mistake(plan.mistake, attention ? "attn" : "ffn");
    if (!serial || !makes_in_branch(plan, Mistake::NormAfter, attention ? "attn" : "ffn")) return "";
    return attention ? "Attention's output is added to the stream, and a norm follows."
                     : "The FFN's output is added to the stream, and a norm follows.";
}

}  // namespace

std::string mistaken_step_sentence(const Run& run, NodeId id) {
    const Plan& plan = run.plan();
    const Node& node = run.graph()[id];
    if (plan.mistake == Mistake::None) return "";
    if (node.part == Part::Gradient && drops_stream(run, run.graph()[node.mirror.through]))
        return "The whole gradient goes into the branch: no stream carries it past.";
    if (node.part == Part::ResidualAdd) return mistaken_addition_sentence(run, node);
    if (plan.mistake == Mistake::MaskAfterSoftmax && node.part == Part::Scores)
        return "The queries are scored against all the keys. Nothing is masked yet.";
    if (!is_where_mistake_is_made(run, node)) return "";
    return as_mistake(plan.mistake, plan.mistake_variant);
}

}  // namespace blockscope::wording
