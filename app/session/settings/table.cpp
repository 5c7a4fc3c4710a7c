#include <fmt/core.h>

#include "app/session/settings/check_settings.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/hardware_settings.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {
namespace {

template <class Value>
Setting table_row(const Declared<Value>& declared) {
    using Plain = typename Declared<Value>::Plain;
    Setting row{.key = std::string(declared.key),
                .label = std::string(declared.label),
                .help = std::string(declared.help),
                .group = declared.group};
    if constexpr (std::is_same_v<Plain, bool>) {
        row.choices = {"off", "on"};
    } else if constexpr (std::is_enum_v<Plain>) {
        for (const std::string_view word : names(Plain{})) row.choices.emplace_back(word);
    } else if constexpr (std::is_arithmetic_v<Plain>) {
        row.kind = std::is_integral_v<Plain> ? Setting::Kind::Integer : Setting::Kind::Real;
        row.min = declared.min;
        row.max = declared.max;
    }
    if (declared.choices != nullptr) row.choices = declared.choices();
    if (!row.choices.empty()) row.kind = Setting::Kind::Choice;
    if constexpr (std::is_same_v<Plain, Value>) row.fallback = setting_text(declared.fallback);
    return row;
}

template <class Owner>
auto& part_of_setup(auto& setup) {
    if constexpr (std::is_same_v<Owner, Spec>) {
        return setup.spec;
    } else if constexpr (std::is_same_v<Owner, Biases>) {
        return setup.spec.biases;
    } else if constexpr (std::is_same_v<Owner, Latent>) {
        return setup.spec.latent;
    } else if constexpr (std::is_same_v<Owner, Experts>) {
        return setup.spec.experts;
    } else if constexpr (std::is_same_v<Owner, Rewiring>) {
        return setup.spec.rewiring;
    } else if constexpr (std::is_same_v<Owner, Plan>) {
        return setup.plan;
    } else if constexpr (std::is_same_v<Owner, Descent>) {
        return setup.descent;
    } else if constexpr (std::is_same_v<Owner, Sampling>) {
        return setup.sampling;
    } else {
        return setup;
    }
}

template <class Owner, class Field>
Setting table_row(const SetupField<Owner, Field>& declared) {
    Setting row = table_row<SceneValue<Owner, Field>>(declared);
    row.write = [field = declared.field](Setup& setup, const std::string& text) {
        part_of_setup<Owner>(setup).*field = setting_value<Field>(text);
    };
    row.read = [field = declared.field](const Setup& setup) {
        return setting_text(part_of_setup<Owner>(setup).*field);
    };
    if (std::is_same_v<SceneValue<Owner, Field>, Field>) row.fallback = row.read(Setup{});
    return row;
}

template <class Owner>
Setting table_row(const SetupLayers<Owner>& declared) {
    Setting row = table_row<std::string_view>(declared);
    row.write = [declared](Setup& setup, const std::string& text) {
        part_of_setup<Owner>(setup).*declared.field = LayerSet::parse(text, declared.key);
    };
    row.read = [field = declared.field](const Setup& setup) {
        const LayerSet& layers = part_of_setup<Owner>(setup).*field;
        return layers.empty() ? "none" : layers.text();
    };
    return row;
}

Setting table_row(const SetupText& declared) {
    Setting row = table_row<std::string_view>(declared);
    row.write = declared.write;
    return row;
}

void add_rows(std::vector<Setting>& rows, const auto&... declared) {
    (rows.push_back(table_row(declared)), ...);
}

/// Forms and scene files follow this order.
std::vector<Setting> table_of_settings() {
    using namespace setting;
    std::vector<Setting> rows;
    add_rows(rows, model, prompt, ids, model_data, block, layers, loops, norm_between_passes, sandwich_norms, pre_norms,
             prelude_layers, coda_layers, adapter, parallel_layers, serial_layers, twice_layers, skipped_layers);
    add_rows(rows, width, heads, kv_heads, head_width, ffn_width, window, full_layers, latent_rank, latent_query_rank,
             latent_rotary_width, experts, chosen_experts, shared_experts, expert_width, dense_layers, seed);
    add_rows(rows, norm, qk_norm, activation, positions, rotary_fraction, max_positions, score_cap, logit_cap,
             tied_head, qkv_bias, attention_out_bias, ffn_bias, norm_bias, head_bias);
    add_rows(rows, head_mode, projection, gather, devices, port, mistake, mistake_variant, use_cache, cache,
             temperature, top_k, top_p, sample_seed, generate, stop_at_end, mute, edits, gains, patch);
    add_rows(rows, backward, optimiser, step_rate, stepped, snapshot);
    add_rows(rows, call, step, token, head, logit, cell, page, maximised, presented, fold, zoom, pan, heads_view,
             head_comparison, residual_heads, all_terms, stride, speed, theme, scale, monitor, reduce_motion, embed);
    add_rows(rows, compare, compare_weights, compare_panel, edit_b, mute_pass, edit_cell);
    add_rows(rows, train_task, train_text, train_set, train_steps, train_rate, train_seed, experiment);
    add_rows(rows, hardware_view, timing_shape, timing_tokens, sim_preset, sim_controls, sim_devices, sim_compute,
             sim_bandwidth, sim_latency, sim_launch);
    add_rows(rows, cost_model, cost_context, cost_loops, cost_block, cost_kv_heads, cost_cache, cost_bits, cost_set,
             cost_view, cost_plot, cost_overlay, catalogue_filter);
    add_rows(rows, course, lesson, lesson_step, glossary, assignment);
    add_rows(rows, matrix_zoom, find_token);
    add_rows(rows, source_prompt, source_ids, against, chosen_layer, sweeping, merges, attention_of, attention_view,
             skip_first, head_order, head_probe, sweep_over, find_against, marked_layers, nudge);
    add_rows(rows, check_file, check_round, check_tensor);
    return rows;
}

}  // namespace

std::string real_setting_text(double value) {
    return fmt::format("{}", value);
}

const std::vector<Setting>& all_settings() {
    static const std::vector<Setting> table = table_of_settings();
    return table;
}

}  // namespace blockscope
