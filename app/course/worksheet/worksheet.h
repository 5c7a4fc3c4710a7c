#pragma once

#include "app/course/classroom/assignment/assignment.h"
#include "engine/base/steps.h"

namespace blockscope {

/// What goes on a sheet and on its key. The lessons and exercises must outlive it.
struct Worksheet {
    struct Item {
        /// Null for a question that is answered in words and not marked.
        const Exercise* exercise = nullptr;
        Index seed = 0;
        /// The step whose text leads up to the exercise, if any.
        const LessonStep* step = nullptr;
        /// Set over the first item of each lesson.
        std::string heading;
        /// Such as "2 points".
        std::string worth;
        /// For an item without an exercise: Markdown, and the scene that it is about.
        std::string prompt;
        Scene scene;
    };

    std::string title;
    /// Tells this sheet from its other variants: "Seed 7".
    std::string variant;
    /// Written on the name line.
    std::string student;
    /// Markdown.
    std::string instructions;
    std::vector<Item> items;
};

/// All the exercises of these lessons: those of the steps, then those for practice. Throws an InputError if there are
/// none.
Worksheet worksheet_of_lessons(const std::vector<const Lesson*>& lessons, Index seed);

/// With a student's name, the questions that the window gives that student; without one, those of `seed`.
Worksheet worksheet_of_assignment(const Assignment& assignment, const Course& course, const std::string& student,
                                  Index seed);

/// One HTML file that needs no other: the questions with room to answer, or with `key` their worked solutions. Throws
/// an InputError with the place of whatever cannot be evaluated.
Steps<std::string> worksheet_html(const Worksheet& sheet, bool key);

}  // namespace blockscope
