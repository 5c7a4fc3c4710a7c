#pragma once

#include <string>
#include <string_view>

#include "app/course/answers/number.h"
#include "app/course/answers/unit_words.h"

namespace blockscope {

/// Folded, and "kib" for "KiB per token".
std::string unit_without_rate(std::string_view unit);

struct BareAmount {
    std::string text;
    /// Whether the name of what is counted was there.
    bool named = false;
};

/// Takes off the words around an amount that only repeat the question: "head 11", "96 rows in all", "2 GFLOP per
/// token". Throws an InputError at such words that say something else.
BareAmount without_labels(std::string text, const NumberForm& form, AnswerUnit::Measure measure);

}  // namespace blockscope
