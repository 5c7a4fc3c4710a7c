#pragma once

#include "app/session/settings/setup_field.h"

namespace blockscope::setting {

inline constexpr SetupField mistake{
    Group::Work, "mistake", "Mistake", &Plan::mistake,
    "Makes one of the mistakes that people make when they write a block, in every layer."};
inline constexpr SetupText mistake_variant{
    {Group::Work, "mistake_variant", "Form of the mistake",
     "Which matrix, branch or order the mistake concerns, such as k, ffn or 2,1,3. Empty for its usual form."},
    [](Setup& setup, const std::string& text) { setup.plan.mistake_variant = lower_case(text); }};

inline constexpr Declared<std::string_view> check_file{
    Group::View, "check_file", "Your tensors",
    "The .safetensors or .npz file that the Check panel compares with the scene."};
inline constexpr Declared<Index> check_round{Group::View, "check_round", "Round of checking",
                                             "The file is read again whenever this number changes.", 1};
inline constexpr Declared<std::string_view> check_tensor{
    Group::View, "check_tensor", "Tensor on show",
    "The tensor that the Check panel draws; by default the first that differs."};

}  // namespace blockscope::setting
