#include "app/course/worksheet/worksheet.h"

#include <fmt/core.h>

#include "app/course/classroom/marking/marks.h"
#include "engine/base/text.h"

namespace blockscope {

Worksheet worksheet_of_lessons(const std::vector<const Lesson*>& lessons, Index seed) {
    Worksheet sheet{.title = lessons.size() == 1 ? lessons.front()->title : "Transformer blocks",
                    .variant = fmt::format("Seed {}", seed)};
    std::vector<std::string> ids;
    for (const Lesson* lesson : lessons) {
        ids.push_back(lesson->id);
        const std::size_t first = sheet.items.size();
        for (const LessonStep& step : lesson->steps) {
            if (const Exercise* exercise = lesson->exercise_of(step)) sheet.items.push_back({exercise, seed, &step});
        }
        for (const Exercise& exercise : lesson->exercises) {
            if (exercise.extra) sheet.items.push_back({&exercise, seed});
        }
        if (lessons.size() > 1 && first < sheet.items.size()) sheet.items[first].heading = lesson->title;
    }
    if (sheet.items.empty()) throw InputError(fmt::format("There are no exercises to print in {}.", listed(ids)));
    return sheet;
}

Worksheet worksheet_of_assignment(const Assignment& assignment, const Course& course, const std::string& student,
                                  Index seed) {
    Worksheet sheet{assignment.title, student.empty() ? fmt::format("Seed {}", seed) : "Variant for " + student,
                    student,
                    fmt::format("{}\n\n{} in all.", assignment.instructions, points_label(assignment.points()))};
    const std::vector<const Exercise*> exercises = assigned_exercises(assignment, course);
    for (std::size_t i = 0; i < exercises.size(); ++i) {
        sheet.items.push_back({.exercise = exercises[i],
                               .seed = student.empty() ? seed : student_seed(assignment.id, student, *exercises[i]),
                               .worth = points_label(assignment.exercises[i].points)});
    }
    for (const OpenQuestion& open : assignment.explain)
        sheet.items.push_back({.prompt = open.question, .scene = open.scene});
    return sheet;
}

}  // namespace blockscope
