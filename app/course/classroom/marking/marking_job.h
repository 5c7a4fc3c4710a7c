#pragma once

#include <optional>

#include "app/course/classroom/marking/marker.h"

namespace blockscope {

/// What a class is marked against: an assignment and its course, or a whole course.
struct MarkingJob {
    /// Either path may be empty. `own_course` takes the place of the assignment's. Throws an InputError.
    MarkingJob(const Path& assignment_file, const Path& own_course)
        : assignment(assignment_file.empty() ? std::nullopt : std::optional(read_assignment(assignment_file))),
          course_path(assignment && own_course.empty() ? assignment->course : own_course),
          course(load_course(course_path)) {}

    /// The job must outlive the work.
    Steps<ClassMarks> mark(const Path& files) const {
        return mark_class(files, course, assignment ? &*assignment : nullptr);
    }

    std::optional<Assignment> assignment;
    Path course_path;
    Course course;
};

}  // namespace blockscope
