#pragma once

#include "app/course/classroom/marking/class_files.h"
#include "app/course/classroom/marking/marks.h"

namespace blockscope {

/// All that one student handed in.
struct HandedIn {
    /// The name, id, files and the notes on them; no marks yet.
    MarkedStudent row;
    /// Each name that they typed, since each picks its own seeds.
    std::set<std::string> names;
    /// Their files merged; nothing if none is a hand-in.
    std::optional<Progress> progress;
};

struct Roll {
    /// By name, and then by id and file.
    std::vector<HandedIn> students;
    std::vector<SkippedFile> skipped;
};

/// Every submission is some student's. Files are one student's if an LMS gave them one number or, with no number, if
/// they have one name and record the same answer at the same second.
Roll students_of(std::vector<Submission> submissions);

}  // namespace blockscope
