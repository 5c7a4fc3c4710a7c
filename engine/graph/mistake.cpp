#include "engine/graph/mistake.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

/// A variant of `fused-order` is "STORED-as-READ", with a family on either side.
constexpr std::string_view read_as = "-as-";

template <class Test>
bool any_layer_is(const Spec& spec, const Test& test) {
    return std::ranges::any_of(layer_groups(spec),
                               [&](const LayerGroup& group) { return group.executed(1) > 0 && test(group.spec); });
}

bool has_block(const Spec& spec, Block block) {
    return any_layer_is(spec, [&](const Spec& layer) { return layer.block == block; });
}

bool is_square_matrix(const Spec& spec, std::string_view matrix) {
    if (matrix == "o") return spec.query_width() == spec.width;
    return !spec.has_latent() && (matrix == "q" ? spec.query_width() : spec.kv_width()) == spec.width;
}

std::vector<std::string> transposable_matrices(const Spec& spec) {
    std::vector<std::string> variants;
    for (const char* matrix : {"q", "k", "v", "o"}) {
        if (is_square_matrix(spec, matrix)) variants.emplace_back(matrix);
    }
    if (variants.size() == 4) variants.emplace_back("qkv");
    if (variants.size() > 1) variants.insert(variants.begin(), "all");
    return variants;
}

std::vector<std::string> confusable_orders(const Spec& spec) {
    constexpr std::array<std::string_view, 3> families{"gpt2", "gpt_neox", "codegen"};
    std::vector<std::string> variants;
    for (const std::string_view stored : families) {
        for (const std::string_view read : families) {
            const std::optional<FusedOrder> from = fused_order(stored, spec);
            const std::optional<FusedOrder> to = fused_order(read, spec);
            if (from && to && from->runs != to->runs) variants.push_back(fmt::format("{}{}{}", stored, read_as, read));
        }
    }
    return variants;
}

/// Empty unless the text is "reversed", or names each head once and not in their own order.
std::vector<Index> parse_head_order(std::string_view text, Index heads) {
    std::vector<Index> own(heads);
    std::iota(own.begin(), own.end(), 0);
    if (text == "reversed") return {own.rbegin(), own.rend()};
    std::vector<Index> order;
    for (const std::string_view number : split(text, ", "))
        order.push_back(std::max<Index>(parse_integer(number).value_or(0), 0) - 1);
    std::vector<Index> sorted = order;
    std::ranges::sort(sorted);
    return sorted == own && order != own ? order : std::vector<Index>{};
}

/// What the model lacks; empty if nothing.
std::string_view lack_for_mistake(const Spec& spec, Mistake mistake) {
    const auto unless = [](bool there, std::string_view what) { return there ? "" : what; };
    switch (mistake) {
        case Mistake::ScaleByWidth:
            return unless(spec.width != spec.head_width || spec.score_scale > 0 || spec.has_latent(),
                          "heads whose width is not the model's");
        case Mistake::MaskAfterSoftmax:
        case Mistake::SoftmaxAxis: return unless(!spec.attention_sinks, "a softmax without sinks");
        case Mistake::SplitWithoutTranspose:
            return unless(spec.heads > 1 && !spec.has_latent(), "several heads of ordinary attention");
        case Mistake::MergeWithoutTranspose:
        case Mistake::HeadOrder: return unless(spec.heads > 1, "several heads");
        case Mistake::WeightTransposed:
            return unless(!transposable_matrices(spec).empty(), "a square matrix in its attention");
        case Mistake::NormAfter: return unless(spec.pre_norms, "norms before its branches");
        case Mistake::SerialForParallel:
            return unless(has_block(spec, Block::Parallel) || has_block(spec, Block::ParallelTwoNorms),
                          "a parallel block");
        case Mistake::ParallelForSerial: return unless(has_block(spec, Block::Serial), "a serial block");
        case Mistake::FusedOrder:
            return unless(!spec.has_latent() && !confusable_orders(spec).empty(),
                          "several KV heads of ordinary attention");
        case Mistake::RotaryStyle:
            return unless(any_layer_is(spec, [](const Spec& layer) { return layer.rotary_width() > 2; }),
                          "rotary positions that turn more than one pair of columns");
        case Mistake::OneCacheForAllPasses: return unless(spec.loops > 1, "more than one pass");
        default: return "";
    }
}

std::optional<InputError> arrangement_refusal(const Plan& plan) {
    const auto needs = [&](std::string_view what, Fix fix) {
        return InputError(fmt::format("The mistake {} needs {}.", name_of(plan.mistake), what),
                          {std::move(fix), {"mistake", ""}});
    };
    const bool views = plan.mistake == Mistake::SplitWithoutTranspose || plan.mistake == Mistake::MergeWithoutTranspose;
    if (views && plan.head_mode == HeadMode::Loop) return needs("the heads in one batch", {"head_mode", "batched"});
    if ((views || plan.mistake == Mistake::HeadOrder) && plan.devices > 1)
        return needs("all the heads on one device", {"devices", "1"});
    const bool misreads = plan.mistake == Mistake::WeightTransposed || plan.mistake == Mistake::FusedOrder;
    if (misreads && plan.port == Port::IgnoreShards && plan.devices > 1)
        return needs("weights that are otherwise read correctly", {"port", "correct"});
    if (plan.mistake == Mistake::OneCacheForAllPasses && !plan.use_cache) return needs("a cache", {"use_cache", "on"});
    return std::nullopt;
}

std::optional<InputError> variant_refusal(const Spec& spec, const Plan& plan) {
    std::vector<std::string> variants = mistake_variants(spec, plan.mistake);
    const std::string& asked = plan.mistake_variant;
    if (asked.empty() || std::ranges::count(variants, asked) > 0) return std::nullopt;
    if (plan.mistake == Mistake::HeadOrder) {
        if (!parse_head_order(asked, spec.heads).empty()) return std::nullopt;
        variants.push_back(fmt::format("the numbers 1 to {} in another order", spec.heads));
    }
    return InputError(fmt::format("mistake_variant is \"{}\", but in this model {} takes {}.", asked,
                                  name_of(plan.mistake), variants.empty() ? "none" : listed(variants)),
                      {{"mistake_variant", ""}});
}

}  // namespace

std::vector<std::string> mistake_variants(const Spec& spec, Mistake mistake) {
    switch (mistake) {
        case Mistake::SplitWithoutTranspose: return {"split", "split-and-merge"};
        case Mistake::HeadOrder: return {"reversed"};
        case Mistake::WeightTransposed: return transposable_matrices(spec);
        case Mistake::NoResidual:
        case Mistake::NormAfter:
            if (!has_block(spec, Block::Serial)) return {"both"};
            return {"both", "attn", "ffn"};
        case Mistake::ParallelForSerial: return {"two-norms", "one-norm"};
        case Mistake::FusedOrder: return confusable_orders(spec);
        case Mistake::OneCacheForAllPasses: return {"last", "first", "mean", "appended"};
        default: return {};
    }
}

std::optional<InputError> mistake_refusal(const Spec& spec, const Plan& plan) {
    if (plan.mistake == Mistake::None) return std::nullopt;
    if (const std::string_view lack = lack_for_mistake(spec, plan.mistake); !lack.empty()) {
        return InputError(fmt::format("The mistake {} needs a model with {}.", name_of(plan.mistake), lack),
                          {{"mistake", ""}});
    }
    if (std::optional<InputError> refusal = arrangement_refusal(plan)) return refusal;
    return variant_refusal(spec, plan);
}

Plan settle_mistake(const Spec& spec, Plan plan) {
    if (mistake_refusal(spec, plan)) plan.mistake = Mistake::None;
    const std::vector<std::string> variants = mistake_variants(spec, plan.mistake);
    if (variants.empty()) plan.mistake_variant.clear();
    if (!variants.empty() && plan.mistake_variant.empty()) plan.mistake_variant = variants.front();
    if (plan.mistake == Mistake::OneCacheForAllPasses)
        plan.cache = from_name<CachePolicy>(plan.mistake_variant).value_or(CachePolicy::Last);
    return plan;
}

Spec mistaken_layer(Spec layer, const Plan& plan) {
    if (plan.mistake == Mistake::SerialForParallel) layer.block = Block::Serial;
    if (plan.mistake == Mistake::ParallelForSerial && layer.block == Block::Serial)
        layer.block = plan.mistake_variant == "one-norm" ? Block::Parallel : Block::ParallelTwoNorms;
    if (plan.mistake == Mistake::RotaryStyle)
        layer.positions = layer.positions == Positions::RotaryHalves ? Positions::RotaryPairs : Positions::RotaryHalves;
    return layer;
}

bool makes_in_branch(const Plan& plan, Mistake mistake, std::string_view branch) {
    return plan.mistake == mistake && (plan.mistake_variant == "both" || plan.mistake_variant == branch);
}

bool is_transposed(const Spec& spec, const Plan& plan, std::string_view matrix) {
    return plan.mistake == Mistake::WeightTransposed && is_square_matrix(spec, matrix) &&
           (plan.mistake_variant == "all" || plan.mistake_variant.find(matrix) != std::string::npos);
}

bool merges_by_view(const Plan& plan) {
    return plan.mistake == Mistake::MergeWithoutTranspose || plan.mistake_variant == "split-and-merge";
}

std::vector<Index> mistaken_head_order(const Spec& spec, const Plan& plan) {
    return parse_head_order(plan.mistake_variant, spec.heads);
}

MistakenOrders mistaken_fused_orders(const Spec& spec, const Plan& plan) {
    const std::string_view variant = plan.mistake_variant;
    const std::size_t at = variant.find(read_as);
    return {fused_order(variant.substr(0, at), spec).value_or(FusedOrder{}),
            fused_order(variant.substr(at + read_as.size()), spec).value_or(FusedOrder{})};
}

}  // namespace blockscope
