#include <fmt/core.h>

#include <type_traits>

#include "app/session/compare/gains.h"
#include "app/session/scene/cell_address.h"
#include "app/session/settings/settings.h"
#include "app/session/settings/setup.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

template <class Value>
std::string setting_text(Value value) {
    if constexpr (std::is_enum_v<Value>) {
        return std::string(name_of(value));
    } else if constexpr (std::is_same_v<Value, bool>) {
        return value ? "on" : "off";
    } else {
        return fmt::format("{}", value);
    }
}

template <class Value>
Value setting_value(const std::string& text) {
    if constexpr (std::is_enum_v<Value>) {
        return from_name<Value>(text).value_or(Value{});
    } else if constexpr (std::is_same_v<Value, bool>) {
        return text == "on";
    } else if constexpr (std::is_integral_v<Value>) {
        return parse_integer(text).value_or(0);
    } else {
        return parse_real(text).value_or(0);
    }
}

/// Collects rows that are tied to a field of the Setup; the field's type decides what the setting takes.
struct SetupTable {
    std::vector<Setting> rows;
    Group group = Group::Source;

    template <class Owner, class Value>
    Setting& add(const char* key, const char* label, Value Owner::*field, const char* help, double min = 1,
                 double max = unbounded) {
        Setting row =
            number_setting(group, key, label, help,
                           std::is_integral_v<Value> ? Setting::Kind::Integer : Setting::Kind::Real, min, max, "");
        if constexpr (std::is_same_v<Value, bool>) row = switch_setting(group, key, label, help, "");
        if constexpr (std::is_enum_v<Value>) {
            const auto words = names(Value{});
            row = choice_setting(group, key, label, help, {words.begin(), words.end()}, "");
        }
        row.write = [field](Setup& setup, const std::string& text) {
            owner<Owner>(setup).*field = setting_value<Value>(text);
        };
        row.read = [field](const Setup& setup) { return setting_text(owner<Owner>(setup).*field); };
        // Only the spec has defaults that come from the model.
        if (!std::is_same_v<Owner, Spec> && !std::is_same_v<Owner, Biases>) row.fallback = row.read(Setup{});
        return rows.emplace_back(std::move(row));
    }

    template <class Owner>
    static auto& owner(auto& setup) {
        if constexpr (std::is_same_v<Owner, Spec>) {
            return setup.spec;
        } else if constexpr (std::is_same_v<Owner, Biases>) {
            return setup.spec.biases;
        } else if constexpr (std::is_same_v<Owner, Plan>) {
            return setup.plan;
        } else if constexpr (std::is_same_v<Owner, Sampling>) {
            return setup.sampling;
        } else {
            return setup;
        }
    }
};

void add_wiring_and_shape(SetupTable& table) {
    table.group = Group::Wiring;
    table.add("block", "Block", &Spec::block,
              "Serial: the FFN reads what attention has just written. Parallel: both read the block's input, through "
              "one norm or one each.");
    table.add("layers", "Layers", &Spec::layers, "Blocks in the stack, each with weights of its own.");
    table.add("loops", "Loops", &Spec::loops, "How many times the stack runs. Every pass uses the same weights.");
    table.add("norm_between_passes", "Norm between passes", &Spec::norm_between_passes,
              "Runs the final norm after every pass, and feeds its result to the next.");
    table.add("sandwich_norms", "Sandwich norms", &Spec::sandwich_norms,
              "Also normalises each branch's output before it joins the stream.");
    table.add("prelude_layers", "Layers before the loop", &Spec::prelude_layers,
              "Layers that run once, before the looped stack.", 0);
    table.add("coda_layers", "Layers after the loop", &Spec::coda_layers,
              "Layers that run once, after the looped stack.", 0);

    table.group = Group::Shape;
    table.add("width", "Width", &Spec::width, "Columns of the residual stream: the numbers that each token carries.");
    table.add("heads", "Heads", &Spec::heads, "Attention heads per layer. Each owns its own columns of Q.");
    table.add("kv_heads", "KV heads", &Spec::kv_heads,
              "Heads that have their own K and V. Fewer is grouped attention, one is multi-query. Follows the heads "
              "unless set.");
    table.add("head_width", "Head width", &Spec::head_width, "Columns per head. Follows width ÷ heads unless set.");
    table.add("ffn_width", "FFN width", &Spec::ffn_width, "Columns of the feed-forward network's hidden layer.");
    table.add("window", "Window", &Spec::window,
              "How many tokens a token may look at, itself included; 0 for all earlier ones.", 0);
    table.add("seed", "Seed", &Setup::seed, "Decides the numbers of untrained weights.", 0);
}

void add_parts(SetupTable& table) {
    table.group = Group::Parts;
    table.add("norm", "Norm", &Spec::norm,
              "LayerNorm takes off a row's mean and divides by its spread. RMSNorm only divides.");
    table.add("activation", "Activation", &Spec::activation,
              "The FFN's bend. SwiGLU adds a second input matrix, as a gate.");
    table.add("positions", "Positions", &Spec::positions,
              "A learned vector added to each token, or a rotation of Q and K that pairs columns by halves or as "
              "neighbours.");
    table.add("rotary_fraction", "Rotated share", &Spec::rotary_fraction,
              "The share of each head's columns that rotary positions turn, rounded down to whole pairs.", 0, 1);
    table.add("max_positions", "Learned positions", &Spec::max_positions,
              "Rows of the position table, and so the longest text with learned positions.");
    table.add("tied_head", "Tied head", &Spec::tied_head, "Uses the embedding table again as the output matrix.");
    table.add("qkv_bias", "Q, K, V biases", &Biases::qkv, "Adds a learned row after the Q, K and V matrices.");
    table.add("attention_out_bias", "Attention out bias", &Biases::attention_out,
              "Adds a learned row after attention's output matrix.");
    table.add("ffn_bias", "FFN biases", &Biases::ffn, "Adds a learned row after each of the FFN's matrices.");
    table.add("norm_bias", "Norm biases", &Biases::norm, "Adds a learned row after each norm.");
    table.add("head_bias", "Output bias", &Biases::head, "Adds a learned number to each logit.");
}

void add_work_and_decoding(SetupTable& table) {
    table.group = Group::Work;
    table.add("head_mode", "Heads run", &Plan::head_mode,
              "In a loop, one head after another, or as one batch over column slices. The result is the same.");
    table.add("projection", "Projections", &Plan::projection,
              "Fused joins the matrices that read the same vector into one matmul. The result is the same.");
    table.add("gather", "Show heads gathered by", &Plan::gather,
              "The model always concatenates its heads. Mean and sum are computed beside that, to show how the shape "
              "would change.");
    Setting& devices = table.add("devices", "Devices", &Plan::devices,
                                 "Splits each block's matrices over this many devices, as tensor parallelism does.");
    devices.kind = Setting::Kind::Choice;
    devices.choices = {"1", "2", "4", "8"};
    table.add("port", "Port", &Plan::port,
              "With ignore-shards the fused matrix is stored device by device but read as if it were not. On one "
              "device the two orders agree.");

    table.group = Group::Decoding;
    table.add("use_cache", "KV cache", &Plan::use_cache,
              "Keeps earlier tokens' K and V. When off, every token recomputes all before it.");
    table.add("cache", "Cache for loops", &Plan::cache,
              "What a token keeps once its forward call ends: each pass's K and V, or only the last pass's, their "
              "mean, or the first pass's.");
    table.add("temperature", "Temperature", &Sampling::temperature,
              "0 always takes the most likely token. Otherwise the token is drawn at random, the more freely the "
              "higher this is.",
              0, 100);
    table.add("top_k", "Top-k", &Sampling::top_k,
              "With a temperature above 0, only this many of the likeliest tokens can be drawn; 0 for all.", 0);
    table.add("top_p", "Top-p", &Sampling::top_p,
              "With a temperature above 0, only the fewest tokens whose probabilities add up to this much can be "
              "drawn. It applies after top-k; 1 keeps all.",
              0, 1);
    table.add("sample_seed", "Sampling seed", &Sampling::seed, "The same seed draws the same tokens.", 0);
    table.rows.push_back(number_setting(
        Group::Decoding, "generate", "Forward calls",
        "Each call chooses one token: the first reads the prompt, and each later one the token chosen before.",
        Setting::Kind::Integer, 1, unbounded, "1"));
    table.rows.push_back(switch_setting(Group::Decoding, "stop_at_end", "Stop at end token",
                                        "Makes no more forward calls once the model has chosen the token that ends "
                                        "its text. The built-in models have no such token.",
                                        "on"));
}

void add_interventions(SetupTable& table) {
    Setting& mute =
        table.rows.emplace_back(text_setting(Group::Interventions, "mute", "Muted parts",
                                             "Parts switched off, with commas between: layer1.attn, layer1.attn.head2 "
                                             "or layer2.ffn in every pass, pass2.layer1.attn in one."));
    mute.write = [](Setup& setup, const std::string& text) {
        for (const std::string_view part : split(text, ", ")) setup.plan.mute.push_back(lower_case(part));
    };
    Setting& edits = table.rows.emplace_back(text_setting(
        Group::Interventions, "edits", "Edits by hand",
        "Numbers replaced, with semicolons between: layer1.attn.q.weight[0,2,3]=0.5 sets plane 0, row 2, column 3."));
    edits.write = [](Setup& setup, const std::string& text) { setup.edits = parse_edits(text); };
    Setting& gains = table.rows.emplace_back(
        text_setting(Group::Interventions, "gains", "Scaled norms",
                     "Norms whose gain is multiplied, with semicolons between: layer1.attn.norm=2; final_norm=0.5."));
    gains.write = [](Setup& setup, const std::string& text) { setup.gains = parse_gains(text); };
}

}  // namespace

std::vector<Setting> model_settings() {
    SetupTable table;
    table.rows = {
        text_setting(Group::Source, "model", "Model", "A built-in model's name, a model folder or a config.json.",
                     "cups-4"),
        text_setting(Group::Source, "prompt", "Prompt",
                     "The text that the model reads. Each built-in model has an example as its default."),
        text_setting(Group::Source, "ids", "Token ids", "The prompt as token ids, such as 5,31,7."),
        text_setting(Group::Source, "model_data", "Carried models",
                     "The trained runs that a saved scene names, packed into it by the program."),
    };
    add_wiring_and_shape(table);
    add_parts(table);
    add_work_and_decoding(table);
    add_interventions(table);
    return std::move(table.rows);
}

}  // namespace blockscope
