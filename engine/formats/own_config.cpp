#include "engine/formats/own_config.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index own_format_version = 2;

// Each record's keys are listed once, for writing and for reading.

void stored_fields(Spec& spec, auto&& field) {
    field("block", spec.block);
    field("layers", spec.layers);
    field("loops", spec.loops);
    field("prelude_layers", spec.prelude_layers);
    field("coda_layers", spec.coda_layers);
    field("norm_between_passes", spec.norm_between_passes);
    field("sandwich_norms", spec.sandwich_norms);
    field("exit_gate", spec.exit_gate);
    field("vocabulary", spec.vocabulary);
    field("width", spec.width);
    field("heads", spec.heads);
    field("kv_heads", spec.kv_heads);
    field("head_width", spec.head_width);
    field("ffn_width", spec.ffn_width);
    field("norm", spec.norm);
    field("norm_epsilon", spec.norm_epsilon);
    field("activation", spec.activation);
    field("qkv_bias", spec.biases.qkv);
    field("attention_out_bias", spec.biases.attention_out);
    field("ffn_bias", spec.biases.ffn);
    field("norm_bias", spec.biases.norm);
    field("head_bias", spec.biases.head);
    field("tied_head", spec.tied_head);
    field("positions", spec.positions);
    field("max_positions", spec.max_positions);
    field("rotary_base", spec.rotary_base);
    field("rotary_fraction", spec.rotary_fraction);
    field("window", spec.window);
}

void scaling_fields(RotaryScaling& scaling, auto&& field) {
    field("rotary_scaling", scaling.kind);
    field("rotary_factor", scaling.factor);
    field("rotary_original_positions", scaling.original_positions);
    field("rotary_slow_turns", scaling.slow_turns);
    field("rotary_fast_turns", scaling.fast_turns);
    field("rotary_whole_pairs", scaling.whole_pairs);
    field("rotary_amplitude", scaling.amplitude);
}

/// Those of version 2, which are left out where they have their defaults.
void optional_fields(Spec& spec, auto&& field) {
    scaling_fields(spec.rotary_scaling, field);
    field("query_key_bias", spec.biases.query_key);
    field("pre_norms", spec.pre_norms);
    field("qk_norm", spec.qk_norm);
    field("score_scale", spec.score_scale);
    field("score_cap", spec.score_cap);
    field("logit_cap", spec.logit_cap);
    field("embedding_scale", spec.embedding_scale);
    field("logit_scale", spec.logit_scale);
    field("attention_sinks", spec.attention_sinks);
    field("adapter", spec.adapter);
    field("latent_rank", spec.latent.rank);
    field("latent_query_rank", spec.latent.query_rank);
    field("latent_rotary_width", spec.latent.rotary_width);
    field("latent_key_width", spec.latent.key_width);
    field("latent_norm_epsilon", spec.latent.norm_epsilon);
    field("experts", spec.experts.count);
    field("chosen_experts", spec.experts.chosen);
    field("shared_experts", spec.experts.shared);
    field("expert_width", spec.experts.width);
    field("sigmoid_router", spec.experts.sigmoid_scores);
    field("normalised_shares", spec.experts.normalised);
    field("share_scale", spec.experts.scale);
    field("expert_groups", spec.experts.groups);
    field("chosen_groups", spec.experts.chosen_groups);
    field("full_layers", spec.full_layers);
    field("dense_layers", spec.dense_layers);
    field("parallel_layers", spec.rewiring.parallel);
    field("serial_layers", spec.rewiring.serial);
    field("twice_layers", spec.rewiring.twice);
    field("skipped_layers", spec.rewiring.skipped);
}

void stored_fields(FullRotary& rotary, auto&& field) {
    field("rotary_base", rotary.base);
    field("rotary_fraction", rotary.fraction);
}

void optional_fields(FullRotary& rotary, auto&& field) {
    scaling_fields(rotary.scaling, field);
}

void optional_fields(Vocabulary& /*vocabulary*/, auto&& /*field*/) {}
void optional_fields(TrainingRecord& /*training*/, auto&& /*field*/) {}

void stored_fields(Vocabulary& vocabulary, auto&& field) {
    field("tokenization", vocabulary.tokenization);
    field("tokens", vocabulary.tokens);
}

void stored_fields(TrainingRecord& training, auto&& field) {
    field("task", training.task);
    field("steps", training.steps);
    field("seed", training.seed);
    field("accuracy", training.accuracy);
    field("loss", training.loss);
}

template <class Value>
std::string field_text(std::string_view key, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return json_string(name_of(value));
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return json_string(value);
    } else if constexpr (std::is_same_v<Value, LayerSet>) {
        return json_string(value.text());
    } else if constexpr (std::is_arithmetic_v<Value>) {
        if (!std::isfinite(static_cast<double>(value))) {
            throw InputError(fmt::format("The model cannot be saved: its {} is {}.", key, value));
        }
        return fmt::format("{}", value);
    } else {
        std::vector<std::string> items(value.size());
        std::ranges::transform(value, items.begin(), json_string);
        return "[" + joined(items, ", ") + "]";
    }
}

template <class Value>
void read_field(const JsonValue& json, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        const auto words = names(value);
        const std::optional<Value> named = from_name<Value>(json.word());
        if (!named) json.refuse(fmt::format("must be {}.", listed({words.begin(), words.end()})));
        value = *named;
    } else if constexpr (std::is_same_v<Value, std::string>) {
        value = json.text();
    } else if constexpr (std::is_same_v<Value, LayerSet>) {
        value = LayerSet::parse(json.text(), fmt::format("{}: {}", json.file(), json.key()));
    } else if constexpr (std::is_same_v<Value, bool>) {
        value = json.flag();
    } else if constexpr (std::is_same_v<Value, Index>) {
        value = json.integer();
    } else if constexpr (std::is_same_v<Value, double>) {
        value = json.real();
    } else {
        for (const JsonValue& item : json.items()) value.push_back(item.text());
    }
}

auto line_writer(std::vector<std::string>& lines) {
    return [&lines](std::string_view key, const auto& value) {
        lines.push_back(fmt::format("    \"{}\": {}", key, field_text(key, value)));
    };
}

template <class Record>
std::vector<std::string> optional_lines(Record record) {
    Record usual;
    std::vector<std::string> defaults;
    std::vector<std::string> lines;
    optional_fields(usual, line_writer(defaults));
    optional_fields(record, line_writer(lines));
    std::erase_if(lines, [&](const std::string& line) { return std::ranges::count(defaults, line) > 0; });
    return lines;
}

template <class Record>
std::string record_text(std::string_view name, Record record) {
    std::vector<std::string> lines;
    stored_fields(record, line_writer(lines));
    for (std::string& line : optional_lines(record)) lines.push_back(std::move(line));
    return fmt::format(",\n  \"{}\": {{\n{}\n  }}", name, joined(lines, ",\n"));
}

template <class Record>
Record read_record(const JsonValue& json) {
    Record record;
    std::vector<std::string> known;
    const auto note = [&](std::string_view key, const auto& /*value*/) { known.emplace_back(key); };
    stored_fields(record, note);
    optional_fields(record, note);
    for (const std::string& key : json.keys()) {
        if (std::ranges::find(known, key) == known.end()) {
            json.at(key).refuse("there is no such key." + did_you_mean(key, known));
        }
    }
    stored_fields(record, [&](std::string_view key, auto& value) { read_field(json.at(key), value); });
    optional_fields(record, [&](std::string_view key, auto& value) {
        if (json.has(key)) read_field(json.at(key), value);
    });
    return record;
}

}  // namespace

std::string write_own_config(const Model& model) {
    // The format has no place for a checkpoint's tokenizer, so such a model is saved as one that takes ids.
    const Vocabulary vocabulary = model.vocabulary.tokenizer ? Vocabulary{} : model.vocabulary;
    const std::optional<FullRotary>& full = model.spec.full_rotary;
    // The lowest version that can hold it, so that as many releases as possible open it.
    const Index version = full || !optional_lines(model.spec).empty() ? 2 : 1;
    return fmt::format("{{\n  \"model_type\": \"{}\",\n  \"version\": {}{}{}{}{}\n}}\n", own_family, version,
                       record_text("spec", model.spec), full ? record_text("full_rotary", *full) : "",
                       record_text("vocabulary", vocabulary),
                       model.training ? record_text("training", *model.training) : "");
}

Model read_own_config(const JsonValue& config) {
    const JsonValue version = config.at("version");
    if (version.integer() < 1) version.refuse("must be at least 1.");
    if (version.integer() > own_format_version) {
        version.refuse(fmt::format("this Blockscope reads models up to version {}. Open it with a newer Blockscope.",
                                   own_format_version));
    }
    Model model;
    model.family = own_family;
    model.spec = read_record<Spec>(config.at("spec"));
    if (config.has("full_rotary")) model.spec.full_rotary = read_record<FullRotary>(config.at("full_rotary"));
    model.vocabulary = read_record<Vocabulary>(config.at("vocabulary"));
    if (model.vocabulary.tokenization == Tokenization::BytePairs) {
        config.at("vocabulary").at("tokenization").refuse("only a Hugging Face checkpoint can have such a tokenizer.");
    }
    if (config.has("training")) model.training = read_record<TrainingRecord>(config.at("training"));
    if (std::ssize(model.vocabulary.tokens) > model.spec.vocabulary) {
        config.at("spec")
            .at("vocabulary")
            .refuse(fmt::format("vocabulary.tokens lists {}.", counted(std::ssize(model.vocabulary.tokens), "token")));
    }
    return model;
}

}  // namespace blockscope
