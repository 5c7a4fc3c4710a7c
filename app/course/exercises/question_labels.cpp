#include "app/course/exercises/question_labels.h"

#include <algorithm>

#include "app/course/answers/typed_text.h"
#include "app/course/format/tensor_names.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The arguments, if the whole expression is one call of this function.
std::vector<std::string> arguments_of_call(std::string_view expression, const std::string& function) {
    expression = trimmed(expression);
    if (!expression.starts_with(function + "(") || !expression.ends_with(')')) return {};
    std::vector<std::string> arguments(1);
    int depth = 0;
    for (const char letter : expression.substr(function.size() + 1, expression.size() - function.size() - 2)) {
        depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
        if (depth < 0) return {};
        if (letter == ',' && depth == 0) {
            arguments.emplace_back();
        } else {
            arguments.back() += letter;
        }
    }
    return arguments;
}

/// From an answer such as shape("attn.q") or list(tokens, width).
std::vector<std::string> axes_of_answer(const Question& question) {
    const Passage& answer = question.exercise->answer;
    std::vector<std::string> axes;
    for (const std::string& argument : arguments_of_call(answer.text, "list")) {
        const std::string_view size = trimmed(argument);
        axes.push_back(size.ends_with("width")                             ? "feature"
                       : is_among(size, {"tokens", "heads", "vocabulary"}) ? noun_of(size)
                                                                           : "");
    }
    const std::vector<std::string> tensor = arguments_of_call(answer.text, "shape");
    if (tensor.size() != 1) return axes;
    const Graph& graph = question.scope.run().graph();
    const std::string name = question.scope.evaluate({tensor[0]}).text();
    const NodeId id = lesson_tensor(graph, question.scope.focus().call, name);
    const Shape& shape = graph[id].shape;
    constexpr std::array nouns{"",      "head",       "token",    "key",    "column",
                               "input", "vocabulary", "position", "expert", "choice"};
    for (const Dim& dim : {shape.planes, shape.rows, shape.columns}) {
        if (dim.axis != Axis::None) axes.emplace_back(nouns.at(static_cast<std::size_t>(dim.axis)));
    }
    // Each row of Q is a query, and each of K a key.
    if (const Part matrix = carried_matrix(graph, id); matrix == Part::Query || matrix == Part::Key)
        std::ranges::replace(axes, "token", matrix == Part::Query ? "query" : "key");
    return axes;
}

/// From "as heads × queries × keys".
std::vector<std::string> axes_stated(const std::vector<std::string>& words) {
    std::vector<std::string> axes;
    for (std::size_t at = 0; at + 3 < words.size(); ++at) {
        if (words[at] != "as" || !is_among(words[at + 2], {"*", "x", "by"})) continue;
        axes = {words[at + 1]};
        for (std::size_t sign = at + 2; sign + 1 < words.size() && words[sign] == words[at + 2]; sign += 2)
            axes.push_back(words[sign + 1]);
    }
    return axes;
}

}  // namespace

std::vector<AxisNames> axes_asked(const Question& question, const Asked& asked, std::size_t rank) {
    std::vector<AxisNames> axes(rank);
    for (const std::vector<std::string>& names : {axes_of_answer(question), axes_stated(asked.words)}) {
        for (std::size_t at = 0; names.size() == rank && at < rank; ++at) axes[at].push_back(names[at]);
    }
    return axes;
}

RangeOwners owners_asked(const Exercise& exercise, const Asked& asked, std::size_t ranges) {
    // A lesson may leave `owner` at its default, so the question has the first word.
    std::string owner = noun_of(folded_text(exercise.owner));
    for (const std::string_view other : {"device", "shard", "group"}) {
        if (!has_word(asked.words, owner) && has_word(asked.words, other)) owner = other;
    }
    RangeOwners owners{{owner, "group", "part", owner.substr(0, 1)}, numbers_after(asked.clause, owner)};
    if (is_among(owner, {"device", "shard"})) owners.words.insert(owners.words.end(), {"device", "gpu", "shard"});
    if (owners.numbers.empty() && ranges == 1) owners.numbers = numbers_after(asked.words, owner);
    // "From head 1 to head 4"
    if (owners.numbers.size() > 1 && owners.numbers.size() != ranges) owners.numbers.resize(1);
    if (asked.which == "row" || has_word(asked.counts, "row")) owners.axis = "row";

    for (const std::string& word : asked.words) {
        if (owner == "part" && is_among(word, {"q", "k", "v", "ffn"}) && !has_word(owners.names, word))
            owners.names.push_back(word);
    }
    if (owners.names.size() != ranges) owners.names.clear();
    return owners;
}

}  // namespace blockscope
