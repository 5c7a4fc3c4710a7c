#include "app/course/classroom/assignment/assignment_text.h"

#include <fmt/core.h>

#include "app/platform/folders.h"
#include "app/session/scene/scene_file.h"

namespace blockscope {
namespace {

std::string terms_toml(const ExerciseTerms& terms) {
    return fmt::format("attempts = {}{}\nhints = {}\nsolutions = {}\n", terms.attempts,
                       terms.attempts == 0 ? "  # no limit" : "", terms.hints, terms.solutions);
}

}  // namespace

std::string assignment_text(const Assignment& assignment, const Path& folder) {
    std::string text = fmt::format("# A Blockscope assignment\nversion = {}\ntitle = {}\n", assignment_version,
                                   toml_string(assignment.title));
    text += fmt::format("id = {}  # answers and seeds are tied to this\n", toml_string(assignment.id));
    if (!assignment.instructions.empty()) text += "instructions = " + toml_string(assignment.instructions) + "\n";
    if (!assignment.course.empty()) {
        const Path near = resolved(assignment.course).lexically_relative(resolved(folder));
        text += "course = " + toml_string((near.empty() ? assignment.course : near).string()) + "\n";
    }
    text += terms_toml(assignment.terms) + fmt::format("after_help = {}\n", assignment.after_help);
    for (const AssignedExercise& exercise : assignment.exercises) {
        text += fmt::format("\n[[exercise]]\nid = {}\npoints = {}\n", toml_string(exercise.id.text), exercise.points);
        if (exercise.terms != assignment.terms) text += terms_toml(exercise.terms);
    }
    for (const OpenQuestion& open : assignment.explain) {
        text += fmt::format("\n[[explain]]\nquestion = {}\n", toml_string(open.question));
        if (!open.scene.values().empty())
            text += "[explain.scene]\n" + settings_toml(with_cache_paths_short(open.scene), folder);
    }
    return text;
}

}  // namespace blockscope
