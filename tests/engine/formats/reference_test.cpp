#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/model_files/model_folder.h"
#include "engine/formats/safetensors.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/random_models.h"
#include "support/scratch_folder.h"

namespace blockscope {
namespace {

constexpr double reference_tolerance = 1e-4;

/// A tiny checkpoint, and what PyTorch computes with it.
struct ReferenceCase {
    explicit ReferenceCase(const std::string& name)
        : model(load_model(reference_checkpoint(name)).finish()),
          facts(reference_facts(name)),
          tensors(open_safetensors(open_file(reference_checkpoint(name) / "expected.safetensors"))) {}

    std::vector<Index> ids(const std::string& key) const {
        std::vector<Index> list;
        for (const JsonValue& id : facts.at(key).items()) list.push_back(id.integer());
        return list;
    }

    Inference prefill(const Plan& plan) const {
        Inference run(model.spec, plan, model.weights);
        run.feed(ids("ids")).finish();
        return run;
    }

    Model model;
    JsonValue facts;
    Checkpoint tensors;
};

std::vector<Plan> reference_arrangements(const Spec& spec) {
    std::vector<Plan> plans;
    const bool splits = !spec.has_latent() && !spec.has_experts() && spec.qk_norm != QueryKeyNorm::AllHeads;
    for (Index devices = 1; devices <= (splits ? spec.heads : 1); devices *= 2) {
        for (const HeadMode head_mode : {HeadMode::Loop, HeadMode::Batched}) {
            for (const Projection projection : {Projection::Separate, Projection::Fused, Projection::FullyFused}) {
                for (const bool use_cache : {true, false}) {
                    plans.push_back(
                        {.head_mode = head_mode, .projection = projection, .use_cache = use_cache, .devices = devices});
                }
            }
        }
    }
    return plans;
}

std::string arrangement_text(const Plan& plan) {
    return fmt::format("{}, {}, cache {}, {} devices", name_of(plan.head_mode), name_of(plan.projection),
                       plan.use_cache ? name_of(plan.cache) : "off", plan.devices);
}

/// `suffix` picks a cache policy's own references.
void check_greedy_decoding(const ReferenceCase& reference, Inference run, const std::string& suffix) {
    const std::vector<Index> expected = reference.ids("greedy" + suffix);
    std::vector<Index> chosen;
    std::vector<float> logits;
    while (chosen.size() < expected.size()) {
        if (!chosen.empty()) run.feed(std::vector{chosen.back()}).finish();
        logits.insert(logits.end(), run.logits().begin(), run.logits().end());
        chosen.push_back(choose_token(run.logits(), {}, 0));
    }
    CHECK(chosen == expected);
    CHECK(testing::largest_gap(logits, reference.tensors.at("decoded_logits" + suffix).read().finish()) <
          reference_tolerance);
}

TEST_CASE("Every family computes what PyTorch does, in every arrangement", "[reference]") {
    const std::set<std::string> all = reference_checkpoint_names();
    const std::string name = GENERATE_COPY(from_range(all));
    const ReferenceCase reference(name);
    // Six tensors for each run of a layer, besides the embedding and the logits.
    REQUIRE(std::ssize(reference.tensors) > 6 * reference.model.spec.executed_layers() + 2);
    for (const Plan& plan : reference_arrangements(reference.model.spec)) {
        INFO(name << ": " << arrangement_text(plan));
        const Inference run = reference.prefill(plan);
        for (const auto& entry : reference.tensors) {
            const std::string& tensor = entry.first;
            if (tensor.starts_with("decoded_logits") || tensor == "exit_scores") continue;
            // Before a sandwich norm, several devices hold only their parts of a branch's output.
            if (plan.devices > 1 && (tensor.ends_with(".attn.o") || tensor.ends_with(".ffn.down"))) continue;
            CAPTURE(tensor);
            CHECK(testing::largest_gap(testing::values_of(run, tensor), entry.second.read().finish()) <
                  reference_tolerance);
        }
        check_greedy_decoding(reference, run, "");
    }
}

TEST_CASE("A changed config computes what it does in transformers", "[reference]") {
    using nlohmann::json;
    const json variants = json::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/config_variants.json"));
    REQUIRE(variants.size() > 20);
    for (const json& variant : variants) {
        const std::string name = variant.at("checkpoint");
        INFO(name << " with " << variant.at("keys"));
        const ScratchFolder folder;
        std::filesystem::copy(reference_checkpoint(name), folder.path);
        json config = json::parse(folder.read("config.json"));
        config.update(variant.at("keys"));
        folder.write("config.json", config.dump());
        ReferenceCase reference(name);
        reference.model = load_model(folder.path).finish();
        const Inference run = reference.prefill({});
        const std::vector<float> logits(run.logits().begin(), run.logits().end());
        CHECK(testing::largest_gap(logits, variant.at("logits").get<std::vector<float>>()) < reference_tolerance);
    }
}

TEST_CASE("Ouro decodes as PyTorch does under each shared cache policy", "[reference]") {
    const ReferenceCase ouro("ouro");
    for (Plan plan : reference_arrangements(ouro.model.spec)) {
        if (!plan.use_cache) continue;
        for (const CachePolicy policy : {CachePolicy::Last, CachePolicy::Mean, CachePolicy::First}) {
            plan.cache = policy;
            INFO(arrangement_text(plan));
            check_greedy_decoding(ouro, ouro.prefill(plan), fmt::format(".{}", name_of(policy)));
        }
    }
}

TEST_CASE("Ouro's exit gate scores each pass as in PyTorch", "[reference]") {
    const ReferenceCase ouro("ouro");
    const Inference run = ouro.prefill({});
    std::vector<float> scores;
    for (const NodeId pass : run.graph().calls[0].exit_scores) {
        for (const float score : run.trace()[pass].values()) scores.push_back(score);
    }
    CHECK(testing::largest_gap(scores, ouro.tensors.at("exit_scores").read().finish()) < reference_tolerance);
}

TEST_CASE("The references are sharp enough to show a small slip", "[reference]") {
    using Slip = void (*)(Spec&);
    const std::vector<std::pair<std::string, Slip>> slips{
        {"gpt2", [](Spec& spec) { spec.activation = Activation::Gelu; }},
        {"gpt_neox", [](Spec& spec) { spec.activation = Activation::GeluTanh; }},
        {"gpt_neox", [](Spec& spec) { spec.rotary_base = 10000; }},
        {"gptj", [](Spec& spec) { spec.positions = Positions::RotaryHalves; }},
        {"llama", [](Spec& spec) { spec.norm_epsilon = 1e-5; }},
        {"mistral", [](Spec& spec) { ++spec.window; }},
        {"qwen2", [](Spec& spec) { spec.tied_head = true; }},
        {"llama-linear", [](Spec& spec) { spec.rotary_scaling = {}; }},
        {"llama-3", [](Spec& spec) { spec.rotary_scaling.fast_turns = 3; }},
        {"qwen3-yarn", [](Spec& spec) { spec.rotary_scaling.whole_pairs = false; }},
        {"qwen3-yarn", [](Spec& spec) { spec.full_layers = {}; }},
        {"gemma2", [](Spec& spec) { spec.score_cap = 0; }},
        {"gemma3_text", [](Spec& spec) { spec.full_rotary.reset(); }},
        {"cohere2", [](Spec& spec) { spec.full_rotary.reset(); }},
        {"qwen3_moe", [](Spec& spec) { spec.experts.normalised = true; }},
        {"deepseek_v3", [](Spec& spec) { spec.experts.chosen_groups = 3; }},
        {"deepseek_v3", [](Spec& spec) { spec.score_scale = 0; }},
        {"ouro", [](Spec& spec) { spec.norm_between_passes = false; }}};
    for (const auto& slip : slips) {
        CAPTURE(slip.first);
        ReferenceCase reference(slip.first);
        slip.second(reference.model.spec);
        const Inference run = reference.prefill({});
        CHECK(testing::largest_gap(testing::values_of(run, "logits"), reference.tensors.at("logits").read().finish()) >
              reference_tolerance);
    }
}

}  // namespace
}  // namespace blockscope
