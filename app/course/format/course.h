#pragma once

#include <span>

#include "app/course/format/course_images.h"
#include "app/course/format/lesson.h"
#include "app/course/format/units.h"
#include "app/platform/assets.h"
#include "app/platform/path.h"

namespace blockscope {

/// The files of lessons/, compiled into the program.
std::span<const Asset> bundled_lessons();

struct Course {
    /// The tour first, then in the order of the units, and then in that of their files' names.
    std::vector<Lesson> lessons;
    /// In alphabetical order: the built-in terms and the course's own.
    std::vector<GlossaryTerm> glossary;
    /// Why each file that is left out could not be read, with its line.
    std::vector<std::string> problems;
    /// Those of course_files().
    std::vector<Path> files;
    /// Empty for a course with no units file.
    std::vector<Unit> units;
    CourseImages images;

    // Null if there is none.
    const Lesson* find_lesson(std::string_view id) const;
    /// A retired one too.
    const Exercise* find_exercise(std::string_view id) const;
    const Unit* unit_of(const Lesson& lesson) const;
    /// By its test_id().
    const Unit* find_test(std::string_view id) const;
    bool is_core(const Lesson& lesson) const;
    /// In any letter case, and in the plural. "head 2" finds "head".
    const GlossaryTerm* find_term(std::string_view name) const;

    // These throw an InputError that suggests the id that was meant.
    /// Also by its number, or by its id without the number.
    const Lesson& lesson_named(std::string_view id) const;
    const Exercise& exercise_named(std::string_view id) const;
};

/// A lesson's file or a folder of them; the built-in course if `path` is empty. Throws an InputError if there is no
/// lesson file there.
Course load_course(const Path& path = {});

/// The same, but it also throws if any file cannot be read, or none is a lesson.
Course load_sound_course(const Path& path);
/// The files that load_course() reads, in order.
std::vector<Path> course_files(const Path& path);

bool is_glossary_name(const Path& path);
/// Whether this is a Markdown file, or a folder that has some and is not a model's.
bool is_course_path(const Path& path);

}  // namespace blockscope
