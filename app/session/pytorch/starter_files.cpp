#include "app/session/pytorch/starter_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/pytorch/model_facts.h"
#include "app/session/pytorch/python_text.h"
#include "app/session/pytorch/state_dict.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/limits.h"

namespace blockscope {
namespace {

/// Null if the first block's attention has more to it than the three tasks on heads ask for.
const BlockRecord* block_for_heads(const Run& run) {
    const Spec& spec = run.spec();
    if (spec.has_latent() || spec.attention_sinks || spec.qk_norm != QueryKeyNorm::None) return nullptr;
    return &run.graph().calls.front().blocks.front();
}

const BlockRecord* first_parallel_block(const Run& run) {
    for (const BlockRecord& block : run.graph().calls.front().blocks) {
        if (run.layer_at(block.place).block != Block::Serial) return &block;
    }
    return nullptr;
}

/// How many tokens the task on the cache decodes; 0 if it cannot be posed.
Index tokens_to_decode(const Run& run) {
    const Spec& spec = run.spec();
    if (spec.loops == 1 || spec.has_latent() || !spec.rewiring.twice.empty()) return 0;
    const Index positions = spec.positions == Positions::Learned ? spec.max_positions : limits::tokens;
    return std::clamp<Index>(positions - std::ssize(run.request.prompt), 0, 3);
}

ExportedFile starter_file(std::string_view task, CodeFacts facts) {
    facts["task"] = task;
    facts.try_emplace("check_settings");
    return {starter_file_name(task), code_text(fill_template(fmt::format("starter_{}", task), facts))};
}

/// For a task within one block, whose tensors are named from `part` on.
CodeFacts block_facts(const Run& run, const BlockRecord& block, std::string_view part, const ModuleLayout& layout) {
    CodeFacts facts = model_facts(run.layer_at(block.place), layout);
    facts["whole"].clear();
    facts["blocks"] = fact_if(part.empty());
    facts["module"] = block_module(block.place.stage, block.place.layer);
    facts["stem"] = fmt::format("\"{}.{}\" + ", block.name, part);
    return facts;
}

void add_head_starters(std::vector<ExportedFile>& files, const Run& run, const BlockRecord& block) {
    const ModuleLayout wrapper{.head_loop = true, .own_q = true, .own_kv = true};
    files.push_back(starter_file("head", block_facts(run, block, "attn.head1.", {})));
    files.push_back(starter_file("wrapper", block_facts(run, block, "attn.", wrapper)));
    files.push_back(starter_file("split", block_facts(run, block, "attn.", {})));
}

ExportedFile cache_starter(const Run& run, Index decoded) {
    CodeFacts facts = model_facts(run.spec(), {}, true);
    facts["stem"] = "";
    facts["prompt"] = python_list(run.request.prompt);
    facts["decoded"] = std::to_string(decoded);
    facts["calls"] = std::to_string(decoded + 1);
    facts["check_settings"] = fmt::format(" --set generate={}", decoded + 1);
    return starter_file("cache", std::move(facts));
}

}  // namespace

std::string starter_file_name(std::string_view task) {
    return fmt::format("starter_{}.py", task);
}

Steps<std::vector<ExportedFile>> starter_files(const Run& run) {
    const BlockRecord* const heads = block_for_heads(run);
    const BlockRecord* const parallel = first_parallel_block(run);
    const Index decoded = tokens_to_decode(run);
    const ModuleLayout plain;
    StateDict given(run, plain);
    if (decoded > 0) co_await given.add_model();

    std::vector<ExportedFile> files;
    if (heads != nullptr) {
        add_head_starters(files, run, *heads);
        given.add_activation("attn.in", run.graph().find(0, heads->name + ".attn.in").value());
        if (decoded == 0) given.add_block(heads->place.stage, heads->place.layer);
    }
    if (parallel != nullptr) {
        files.push_back(starter_file("parallel", block_facts(run, *parallel, "", plain)));
        given.add_activation("resid_pre", parallel->stream_in);
        if (decoded == 0 && parallel != heads) given.add_block(parallel->place.stage, parallel->place.layer);
    }
    if (decoded > 0) files.push_back(cache_starter(run, decoded));
    if (!files.empty()) files.push_back({std::string(starter_weights_file), std::move(given).file()});
    co_return files;
}

Scene starter_scene(const Scene& scene, const Run& run) {
    Scene plain = scene;
    for (const Setting& each : all_settings()) {
        if (each.group == Group::Decoding || each.group >= Group::Cursor) plain.set({each.key, ""});
    }
    plain.apply({setting::compare.reset(), setting::backward.reset(), setting::page.to("pytorch")});
    if (!run.source().model.end_tokens.empty()) plain.set(setting::stop_at_end.to(false));
    // Fused outputs would leave the bias out of attn.o, and devices would hold it in parts.
    if (run.plan().projection == Projection::FullyFused) plain.set(setting::projection.to(Projection::Fused));
    plain.set(setting::devices.reset());
    return plain;
}

}  // namespace blockscope
