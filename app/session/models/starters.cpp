#include "app/session/models/starters.h"

#include "app/platform/assets.h"
#include "engine/formats/tokenizer_files.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

NamedModel starter(std::string name, std::string title, std::string description, Spec spec, Vocabulary vocabulary,
                   std::string prompt) {
    spec.vocabulary = vocabulary.tokenizer ? std::ssize(vocabulary.tokenizer->bytes) : std::ssize(vocabulary.tokens);
    return {std::move(name),
            std::move(title),
            "Untrained",
            std::move(description),
            std::move(prompt),
            NamedModel::Origin::Untrained,
            {spec, {}, std::move(vocabulary)}};
}

/// Byte pairs that were learnt from the built-in story.
Vocabulary story_byte_pairs() {
    const auto bytes_of = [](std::string_view name) {
        return find_asset(bundled_assets(), "story-tokens/" + std::string(name));
    };
    const auto open = [&](std::string_view name) { return source_in_memory(std::string(name), bytes_of(name)); };
    const FileSet files{[&](std::string_view name) { return !bytes_of(name).empty(); }, open};
    constexpr Index tokens = 400;
    return read_vocabulary(files, "gpt2", tokens).finish();
}

}  // namespace

std::vector<NamedModel> starter_models() {
    const Vocabulary words{Tokenization::Words, {"the", "cat", "dog", "sat", "ran", "on", "mat", "."}};
    Vocabulary letters{Tokenization::Characters, {}};
    for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789 .,?!'-=+"))
        letters.tokens.emplace_back(1, letter);

    const Spec six{.width = 6,
                   .heads = 3,
                   .kv_heads = 3,
                   .head_width = 2,
                   .ffn_width = 12,
                   .activation = Activation::Relu,
                   .positions = Positions::Learned};
    const Spec serial{.layers = 2, .width = 16, .head_width = 4, .ffn_width = 32, .activation = Activation::SwiGlu};
    const Spec parallel{.block = Block::Parallel,
                        .layers = 2,
                        .width = 16,
                        .head_width = 4,
                        .ffn_width = 64,
                        .norm = NormKind::Layer,
                        .activation = Activation::GeluTanh,
                        .biases = {.ffn = true, .norm = true, .head = true},
                        .positions = Positions::RotaryPairs,
                        .rotary_fraction = 0.5};
    Spec looped = serial;
    looped.layers = 1;
    looped.loops = 3;
    looped.norm_between_passes = looped.sandwich_norms = true;

    const std::string sentence = "the cat sat on the";
    return {
        starter("six", "Six columns", "Six columns and three heads: small enough to print every number.", six, words,
                "the cat sat on"),
        starter("serial", "Serial starter",
                "Two serial layers with RMSNorm, SwiGLU and rotary positions, wired as Llama is.", serial, words,
                sentence),
        starter("parallel", "Parallel starter",
                "Two parallel layers with one LayerNorm each and GELU, wired as GPT-J is.", parallel, words, sentence),
        starter("looped", "Looped starter",
                "One layer run three times, with sandwich norms and a norm between passes, as in Ouro.", looped, words,
                sentence),
        starter("random", "Random, any shape", "Seeded random weights that read single characters. Give it any shape.",
                Spec{.layers = 2}, letters, "hello"),
        starter("byte-pairs", "Byte pairs",
                "Random weights, and a tokenizer that has learnt its merges from one story.", serial,
                story_byte_pairs(), "the miller marks the goats"),
    };
}

}  // namespace blockscope
