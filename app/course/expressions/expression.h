#pragma once

#include <span>

#include "app/course/expressions/scope.h"

namespace blockscope {

/// The language of lessons: the syntax of grammar.cpp, with the functions below. See docs/reference/lessons.md.
LessonValue evaluate_expression(const LessonScope& scope, std::string_view expression);

using LessonValues = std::span<const LessonValue>;

struct LessonFunction {
    /// As the docs give it: "cell(tensor, row, column, [head])". Brackets mark what may be left out, and "…" any more.
    std::string_view signature;
    /// Null for with(), whose second argument is not a value but is evaluated in another scene.
    LessonValue (*call)(const LessonScope& scope, LessonValues arguments);

    std::string_view name() const { return signature.substr(0, signature.find('(')); }
    bool takes(Index arguments) const;
};

const std::vector<LessonFunction>& lesson_functions();
std::vector<LessonFunction> number_functions();
std::vector<LessonFunction> tensor_functions();
std::vector<LessonFunction> model_functions();

/// A setting, or a fact about the model or its run; nothing if there is none of this name.
std::optional<LessonValue> model_variable(const LessonScope& scope, const std::string& name);
std::vector<std::string> model_variable_names();

/// Throws an InputError if the vocabulary has no such id.
std::string token_name(const Run& run, Index id);
/// The largest difference between two runs' tensors of this name, in the row `only` or in all.
double largest_difference(const Run& a, const Run& b, std::string_view tensor, std::optional<Index> only = {});

}  // namespace blockscope
