#pragma once

#include "app/session/settings/declared.h"

namespace blockscope {

enum class AttentionOf { Head, Layer };
constexpr std::array<std::string_view, 2> names(AttentionOf /*tag*/) {
    return {"head", "layer"};
}

enum class AttentionView { Words, Matrix };
constexpr std::array<std::string_view, 2> names(AttentionView /*tag*/) {
    return {"words", "matrix"};
}

/// After `Layer`, in the order of HeadHabit.
enum class HeadOrder { Layer, Previous, Duplicate, Induction };
constexpr std::array<std::string_view, 4> names(HeadOrder /*tag*/) {
    return {"layer", "previous", "duplicate", "induction"};
}

enum class HeadProbe { Random, Prompt };
constexpr std::array<std::string_view, 2> names(HeadProbe /*tag*/) {
    return {"random", "prompt"};
}

enum class SweepOver { Heads, Stream };
constexpr std::array<std::string_view, 2> names(SweepOver /*tag*/) {
    return {"heads", "stream"};
}

namespace setting {

inline constexpr Declared<std::string_view> source_prompt{Group::Source, "source_prompt", "Source prompt",
                                                          "The second prompt, whose run patches are taken from."};
inline constexpr Declared<std::string_view> source_ids{Group::Source, "source_ids", "Source ids",
                                                       "The source prompt as token ids."};

inline constexpr Declared<std::optional<Index>> against{
    Group::Cursor,
    "against",
    "Rather than",
    "The id of the token whose logit is taken from the chosen one's; the mean logit by default.",
    {},
    0,
    unbounded};
inline constexpr Declared<std::optional<Index>> chosen_layer{
    Group::Cursor,
    "chosen_layer",
    "Chosen layer",
    "The layer whose attention is drawn, from 1, in the order in which layers run.",
    {},
    1,
    unbounded};
inline constexpr Declared<bool> sweeping{Group::Cursor, "sweeping", "Sweep",
                                         "Whether a sweep goes on. When off, it shows the cells that are done.", true};
inline constexpr Declared<std::optional<Index>> merges{
    Group::Cursor, "merges", "Merges made", "How many of the prompt's merges have been made; all by default.", {}, 0,
    unbounded};

inline constexpr Declared<AttentionOf> attention_of{Group::View, "attention_of", "Attention of",
                                                    "One head's attention, or the mean over its layer's heads.",
                                                    AttentionOf::Head};
inline constexpr Declared<AttentionView> attention_view{
    Group::View, "attention_view", "Attention as",
    "Arcs from the chosen token, or every token's attention as a matrix.", AttentionView::Words};
inline constexpr Declared<bool> skip_first{
    Group::View, "skip_first", "Set the first token aside",
    "Many heads rest their attention on the first token. This leaves its share out, and scales the rest up to 100%.",
    false};
inline constexpr Declared<HeadOrder> head_order{
    Group::View, "head_order", "Sort heads by",
    "Ranks the heads by how much of their attention goes to one kind of place.", HeadOrder::Layer};
inline constexpr Declared<HeadProbe> head_probe{Group::View, "head_probe", "Measure heads on",
                                                "Random tokens that are said twice, or the prompt.", HeadProbe::Random};
inline constexpr Declared<SweepOver> sweep_over{Group::View, "sweep_over", "Sweep over",
                                                "Each head's output, or each token's stream as it enters each layer.",
                                                SweepOver::Heads};
inline constexpr Declared<bool> find_against{Group::View, "find_against", "Search for the other token",
                                             "The vocabulary search chooses against, and not logit.", false};

}  // namespace setting
}  // namespace blockscope
