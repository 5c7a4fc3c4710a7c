#include "app/course/exercises/tensor_answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/exercises/answer_forms.h"
#include "app/course/progress/progress.h"
#include "app/platform/storage.h"
#include "app/session/check/check_words.h"
#include "app/session/scene/base64.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string typed_from_bytes(std::string_view bytes) {
    return std::string(tensor_answer_prefix) + to_base64(bytes);
}

void require_answer_size(std::string_view file, Index bytes) {
    if (bytes <= tensor_answer_file_bytes) return;
    throw InputError(fmt::format("{} has {}, and an answer may have {} KiB. Save fewer tensors in it.", file,
                                 counted(bytes, "byte"), tensor_answer_file_bytes >> 10U));
}

std::vector<std::string> listed_tensors(const Question& question, const std::vector<Passage>& names) {
    std::vector<std::string> plain(names.size());
    std::ranges::transform(names, plain.begin(),
                           [&](const Passage& name) { return lower_case(question.scope.plain(name)); });
    return plain;
}

std::string file_of_tensors(const Question& question, const LessonScope& scope, const std::vector<Passage>& names) {
    return saved_tensors_file(*scope.runner().arrays(scope.scene(), listed_tensors(question, names)));
}

std::string tensor_answer_in_words(const TensorCheck& check) {
    const CheckedTensor* first = check.first_difference();
    if (first == nullptr) return "a file whose tensors match the model's";
    if (const std::optional<Mistake> mistake = check.mistake())
        return fmt::format("a file with the mistake {}", name_of(*mistake));
    return "a file that first differs in " + first->name;
}

ReadAnswer read_tensor_answer(const Question& question, std::string_view typed) {
    const LessonScope& scope = question.scope;
    if (!typed.starts_with(tensor_answer_prefix))
        return {.problem = "The answer is a file. " + how_to_hand_in_tensors(question)};
    std::string bytes;
    std::shared_ptr<const TensorCheck> check;
    try {
        bytes = from_base64(typed.substr(tensor_answer_prefix.size()));
        require_answer_size("The file", std::ssize(bytes));
        check = scope.runner().check(scope.scene(), bytes);
    } catch (const InputError& error) {
        return {.problem = error.what()};
    }
    for (const std::string& name : listed_tensors(question, question.exercise->outputs)) {
        if (std::ranges::count(check->tensors, name, &CheckedTensor::name) == 0)
            return {.problem = fmt::format("The file must hold {}, and does not.", name)};
    }
    const auto makes = [&scope, bytes](const KnownMistake& mistake) {
        const Scene mistaken = scope.with(scope.changes(mistake.answer)).scene();
        return scope.runner().matches(mistaken, bytes);
    };
    return {.read_as = tensor_answer_in_words(*check),
            .right = check->first_difference() == nullptr,
            .makes = makes,
            .remark = fmt::format("The first tensor that differs is {}. {}",
                                  check->first_difference() != nullptr ? check->first_difference()->name : "",
                                  joined(diagnosis_sentences(*check), " "))};
}

std::string type_tensor_answer(const Question& question, const Passage& settings) {
    const LessonScope scope = question.scope.with(question.scope.changes(settings));
    const std::string file = file_of_tensors(question, scope, question.exercise->outputs);
    require_answer_size("A file of the outputs", std::ssize(file));
    return typed_from_bytes(file);
}

}  // namespace

AnswerForm tensor_answers() {
    return {read_tensor_answer, type_tensor_answer};
}

std::string typed_from_file(const Path& path) {
    const ByteSource file = open_file(path);
    require_answer_size(path.filename().string(), file.size);
    return typed_from_bytes(file.read({0, file.size}));
}

std::string input_tensors_file(const Question& question) {
    return file_of_tensors(question, question.scope, question.exercise->inputs);
}

std::string how_to_hand_in_tensors(const Question& question) {
    return fmt::format(
        "Get the inputs with \"blockscope exercise {} --seed {} --inputs inputs.safetensors\". Hand in a .safetensors "
        "or .npz file that holds {}.",
        question.exercise->id, question.seed, listed(listed_tensors(question, question.exercise->outputs), "and"));
}

}  // namespace blockscope
