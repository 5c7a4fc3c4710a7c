#include "engine/graph/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/model/layers.h"

namespace blockscope {
namespace {

/// Why the model cannot be split over this many devices; empty if it can.
std::string split_problem(const Spec& spec, Index devices) {
    if (devices > 1 && (spec.has_latent() || spec.has_experts()))
        return "Latent attention and experts are run and costed on one device only.";
    if (devices > 1 && spec.qk_norm == QueryKeyNorm::AllHeads)
        return "A norm over all heads' queries needs them on one device.";
    if (spec.heads % devices != 0) {
        return fmt::format("{} cannot be split evenly over {} devices: each device takes whole heads.",
                           counted(spec.heads, "head"), devices);
    }
    if (spec.kv_heads % devices != 0 && devices % spec.kv_heads != 0) {
        return fmt::format("{} can be neither split nor copied evenly over {} devices.",
                           counted(spec.kv_heads, "KV head"), devices);
    }
    if (spec.ffn_width % devices != 0) {
        return fmt::format("The FFN's {} cannot be split evenly over {} devices.", counted(spec.ffn_width, "column"),
                           devices);
    }
    return {};
}

void validate_muted(const Spec& spec, const std::string& part) {
    const auto refuse = [&](const std::string& reason) {
        throw InputError(fmt::format("Cannot mute \"{}\": {}.", part, reason), {{"mute", ""}});
    };
    std::string_view rest = part;
    const auto take = [&](std::string_view word) {
        const bool there = rest.starts_with(word);
        if (there) rest.remove_prefix(word.size());
        return there;
    };
    const auto take_numbered = [&](std::string_view word, std::string_view noun, Index count) {
        if (!take(word)) return false;
        const std::string_view digits = rest.substr(0, rest.find('.'));
        const Index number = parse_integer(digits).value_or(0);
        if (number < 1 || number > count || digits != std::to_string(number)) {
            refuse(fmt::format("the model has {}, counted from 1", counted(count, noun)));
        }
        rest.remove_prefix(digits.size());
        return true;
    };

    const bool layer =
        take_numbered("prelude.layer", "prelude layer", spec.prelude_layers) ||
        take_numbered("coda.layer", "coda layer", spec.coda_layers) ||
        take_numbered(take_numbered("pass", "pass", spec.loops) ? ".layer" : "layer", "layer", spec.layers);
    take(again_suffix);
    const bool branch = layer && (take_numbered(".attn.head", "head", spec.heads) || take(".attn") || take(".ffn"));
    if (!branch || !rest.empty())
        refuse("write a part such as layer1.attn, layer1.attn.head2, layer1.ffn or pass2.layer1.attn");
}

}  // namespace

void validate(const Spec& spec, const Plan& plan) {
    validate(spec);
    if (plan.devices < 1) throw InputError(fmt::format("devices is {}, but must be at least 1.", plan.devices));
    if (const std::string problem = split_problem(spec, plan.devices); !problem.empty()) {
        Index fewer = plan.devices / 2;
        while (!split_problem(spec, fewer).empty()) fewer /= 2;
        throw InputError(problem, {{"devices", std::to_string(fewer)}});
    }
    for (const std::string& part : plan.mute) validate_muted(spec, part);
}

Shard shard_of(const Spec& spec, Index devices, Index device) {
    const Index heads = spec.heads / devices;
    const Index ffn = spec.ffn_width / devices;
    return {{device * heads, heads},
            {device * spec.kv_heads / devices, std::max<Index>(1, spec.kv_heads / devices)},
            {device * ffn, ffn}};
}

}  // namespace blockscope
