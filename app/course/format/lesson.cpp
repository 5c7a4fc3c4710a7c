#include "app/course/format/lesson.h"

#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {

std::vector<std::vector<std::string>> Backdrop::panel_columns() const {
    std::vector<std::vector<std::string>> columns;
    for (const Passage& column : panels) {
        const std::vector<std::string_view> ids = split(column.text, "/");
        if (!ids.empty()) columns.emplace_back(ids.begin(), ids.end());
    }
    return columns;
}

bool Exercise::seeded() const {
    return std::any_of(backdrop.givens.begin(), backdrop.givens.end(), [](const auto& given) {
        const std::string& text = given.second.text;
        return text.find("pick(") != std::string::npos || text.find("between(") != std::string::npos ||
               text.find("random_ids(") != std::string::npos;
    });
}

std::vector<const Exercise*> Lesson::every_exercise() const {
    std::vector<const Exercise*> all;
    for (const Exercise& exercise : exercises) all.push_back(&exercise);
    for (const Exercise& exercise : retired) all.push_back(&exercise);
    return all;
}

std::optional<std::size_t> Lesson::find_step(std::string_view name) const {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].id == name) return i;
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (std::ranges::count(steps[i].former_ids, name) > 0) return i;
    }
    const Index counted_from_one = parse_integer(name).value_or(0);
    if (counted_from_one < 1 || counted_from_one > std::ssize(steps)) return std::nullopt;
    return counted_from_one - 1;
}

std::string exercise_title(const Lesson& lesson, const Exercise& exercise) {
    for (const LessonStep& step : lesson.steps) {
        const Exercise* own = lesson.exercise_of(step);
        if (own != nullptr && (own == &exercise || own->id == exercise.replaced_by.text)) return step.title;
    }
    return "More practice: " + (exercise.title.empty() ? with_replaced(exercise.id, "-", " ") : exercise.title);
}

}  // namespace blockscope
