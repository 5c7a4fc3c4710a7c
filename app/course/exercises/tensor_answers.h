#pragma once

#include "app/course/exercises/question.h"
#include "app/platform/path.h"

// An answer that is a file of tensors. It is typed as a prefix and the whole file in Base64, so that a hand-in holds
// all that is needed to judge it again.
namespace blockscope {

/// Throws an InputError if the file cannot be read, or is too large for an answer.
std::string typed_from_file(const Path& path);

/// A .safetensors file of the exercise's `inputs`.
std::string input_tensors_file(const Question& question);

/// How to get the inputs, and what to hand in.
std::string how_to_hand_in_tensors(const Question& question);

}  // namespace blockscope
