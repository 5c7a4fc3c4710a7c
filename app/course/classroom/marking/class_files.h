#pragma once

#include "app/course/classroom/assignment/assignment.h"
#include "app/course/classroom/marking/lms_names.h"
#include "app/course/progress/progress.h"
#include "app/platform/path.h"
#include "engine/base/steps.h"

namespace blockscope {

/// One file of a class's folder.
struct Submission {
    /// Within that folder.
    std::string file;
    std::optional<LmsName> lms;
    /// What there is to mark. Nothing if the file is no hand-in; `problem` then says why, and names the file.
    std::optional<Progress> progress;
    std::string problem;
};

/// Reads a folder and those inside it, but for the teacher's `own_files` and tables of marks. A whole profile gives its
/// work on the assignment or, without one, on the course. Throws an InputError only if the folder itself cannot be
/// read.
Steps<std::vector<Submission>> read_class_files(const Path& folder, const Course& course, const Assignment* assignment,
                                                std::span<const Path> own_files);

}  // namespace blockscope
