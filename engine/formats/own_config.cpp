#include "engine/formats/own_config.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index own_format_version = 1;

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

template <class Record>
std::string record_text(std::string_view name, Record record) {
    std::vector<std::string> lines;
    stored_fields(record, [&](std::string_view key, const auto& value) {
        lines.push_back(fmt::format("    \"{}\": {}", key, field_text(key, value)));
    });
    return fmt::format(",\n  \"{}\": {{\n{}\n  }}", name, joined(lines, ",\n"));
}

template <class Record>
Record read_record(const JsonValue& json) {
    Record record;
    std::vector<std::string> known;
    stored_fields(record, [&](std::string_view key, const auto& /*value*/) { known.emplace_back(key); });
    for (const std::string& key : json.keys()) {
        if (std::ranges::find(known, key) == known.end()) {
            json.at(key).refuse("there is no such key." + did_you_mean(key, known));
        }
    }
    stored_fields(record, [&](std::string_view key, auto& value) { read_field(json.at(key), value); });
    return record;
}

}  // namespace

std::string write_own_config(const Model& model) {
    // The format has no place for a checkpoint's tokenizer, so such a model is saved as one that takes ids.
    const Vocabulary vocabulary = model.vocabulary.tokenizer ? Vocabulary{} : model.vocabulary;
    return fmt::format("{{\n  \"model_type\": \"{}\",\n  \"version\": {}{}{}{}\n}}\n", own_family, own_format_version,
                       record_text("spec", model.spec), record_text("vocabulary", vocabulary),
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
