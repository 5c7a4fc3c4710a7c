#include "app/course/classroom/marking/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/session/runs/tensor_files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A carried run is more than a spreadsheet's cell can hold.
std::string scene_for_cell(std::string scene) {
    const std::size_t first = scene.find("\nmodel_data = ");
    if (first == std::string::npos) return scene;
    return scene.replace(first, scene.find('\n', first + 1) - first,
                         "\n# Its trained run is in the hand-in: open this scene from the Teach page.");
}

}  // namespace

double MarkedStudent::points() const {
    double total = 0;
    for (const ExerciseMark& mark : marks) total += mark.points;
    return total;
}

Index MarkedStudent::count(ExerciseStatus status) const {
    return std::count_if(marks.begin(), marks.end(), [&](const ExerciseMark& mark) { return mark.status == status; });
}

Index ClassMarks::marked() const {
    return std::ranges::count(students, true, &MarkedStudent::marked);
}

double ClassMarks::points() const {
    double total = 0;
    for (const MarkedExercise& exercise : exercises) total += exercise.points;
    return total;
}

Index ClassMarks::count(std::size_t exercise, ExerciseStatus status) const {
    return std::count_if(students.begin(), students.end(),
                         [&](const MarkedStudent& student) { return student.marks[exercise].status == status; });
}

Index ClassMarks::missed(std::size_t exercise) const {
    return count(exercise, ExerciseStatus::Wrong) + count(exercise, ExerciseStatus::RightAfterHelp);
}

std::vector<std::size_t> ClassMarks::most_missed() const {
    std::vector<std::pair<Index, Index>> badness;
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < exercises.size(); ++i) {
        badness.emplace_back(missed(i), count(i, ExerciseStatus::Wrong));
        if (badness.back().first > 0) order.push_back(i);
    }
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return badness[a] > badness[b]; });
    return order;
}

std::string_view status_key(ExerciseStatus status) {
    constexpr std::array<std::string_view, 4> keys{"not_attempted", "wrong", "right_after_help", "right_first_try"};
    return keys.at(static_cast<std::size_t>(status));
}

std::string points_text(double points) {
    return fmt::format("{:.12g}", std::round(points * 1000) / 1000);
}

std::string points_label(double points) {
    return points_text(points) + (points == 1 ? " point" : " points");
}

std::string marks_csv(const ClassMarks& marks) {
    // Without the byte order mark, Excel reads accented names in the system's own code page.
    std::string csv = "\xEF\xBB\xBFname,points,out_of";
    const auto add = [&](std::string_view text) { csv += "," + csv_text(text); };
    for (const ExerciseStatus status : all_statuses) add(status_key(status));
    for (const MarkedExercise& exercise : marks.exercises) add(exercise.id);
    for (std::size_t i = 1; i <= marks.explain.size(); ++i) csv += fmt::format(",explain_{0},scene_{0}", i);
    csv += ",file,notes,id\r\n";
    for (const MarkedStudent& student : marks.students) {
        csv += csv_text(student.name);
        add(points_text(student.points()));
        add(points_text(marks.points()));
        for (const ExerciseStatus status : all_statuses) add(std::to_string(student.count(status)));
        for (const ExerciseMark& mark : student.marks) add(status_text(mark.status));
        for (const OpenAnswer& explanation : student.explanations) {
            add(explanation.text);
            add(scene_for_cell(explanation.scene));
        }
        add(joined(student.files, "; "));
        add(joined(student.notes, " "));
        add(student.id.value_or(""));
        csv += "\r\n";
    }
    return csv;
}

}  // namespace blockscope
