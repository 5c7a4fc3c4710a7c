#pragma once

#include "app/course/format/course.h"
#include "app/platform/path.h"
#include "app/session/scene/scene.h"

namespace blockscope {

constexpr Index assignment_version = 1;

/// What a student may do with one exercise.
struct ExerciseTerms {
    /// 0 for no limit.
    Index attempts = 0;
    bool hints = true;
    bool solutions = true;

    bool operator==(const ExerciseTerms&) const = default;
};

struct AssignedExercise {
    /// The exercise's id, with its place in the assignment.
    Passage id;
    double points = 1;
    /// The assignment's, unless the exercise has its own.
    ExerciseTerms terms;
};

/// An "explain why", which is read by the teacher and not marked.
struct OpenQuestion {
    std::string question;
    /// What the student starts from.
    Scene scene;
};

struct Assignment {
    /// Where it was read from.
    Path file;
    /// Recorded with each answer, and part of each seed.
    std::string id;
    std::string title;
    std::string instructions;
    /// For load_course(); empty for the built-in course.
    Path course;
    ExerciseTerms terms;
    /// The share of its points that an exercise earns when it is right after help.
    double after_help = 0.5;
    std::vector<AssignedExercise> exercises;
    std::vector<OpenQuestion> explain;

    double points() const;
};

// These throw an InputError with the file and the line.
/// Paths in it are taken from the file's own folder.
Assignment read_assignment(const Path& path);
Assignment parse_assignment(std::string_view text, const Path& path);
/// The course's exercise for each of the assignment's, in order.
std::vector<const Exercise*> assigned_exercises(const Assignment& assignment, const Course& course);

/// Whether this is a TOML file that is meant as an assignment and not as a scene, sound or not.
bool is_assignment_path(const Path& path);

/// The id of an assignment that gives none: its title, whatever the letter case and spacing.
std::string assignment_id_for(std::string_view title);

/// From 1 to 999,999, or 0 for an exercise that takes no seed. It is the same on every machine, and whatever the name's
/// letter case, spacing or Unicode form.
Index student_seed(std::string_view assignment_id, std::string_view name, const Exercise& exercise);

}  // namespace blockscope
