#pragma once

#include "app/course/classroom/assignment/assignment.h"
#include "app/platform/path.h"

namespace blockscope {

/// What the form for a new assignment holds, as it is kept from one start to the next.
struct AssignmentDraft {
    struct Ticked {
        /// As the `course` setting names it. Each course keeps its own ticks.
        std::string course;
        std::string id;
        double points = 1;

        bool operator==(const Ticked&) const = default;
    };
    struct Saved {
        std::string id;
        std::string title;
        /// The exercises' ids, and the text of each "explain why".
        std::vector<std::string> questions;

        bool operator==(const Saved&) const = default;
    };

    std::string title;
    std::string instructions;
    std::string explain;
    ExerciseTerms terms;
    std::vector<Ticked> ticked;
    /// Every assignment that the form has saved, the latest last.
    std::vector<Saved> saved;
    /// The latest one's file; empty once the form has been emptied for another.
    std::string saved_as;
    /// The teacher's word on whether a new title still means that assignment.
    std::optional<bool> same_assignment;

    /// With the ticks of that course, and without a scene. `replaced` is what the file to be written holds now.
    Assignment assignment(const std::string& course, const Assignment* replaced = nullptr) const;
    /// The saved assignment, if the title has been changed since.
    const Saved* retitled() const;
    /// Whether it then keeps its id: by default, if most of its questions are the same.
    bool keeps_id(const std::string& course) const;
    void note_saved(const Assignment& made, const Path& file);
    /// Empties the form for another assignment.
    void clear() { *this = {.saved = saved}; }

    // For a KeptDraft.
    std::string text() const;
    static AssignmentDraft read(const Path& path);
    static AssignmentDraft merged(const AssignmentDraft& base, const AssignmentDraft& mine,
                                  const AssignmentDraft& theirs);

    bool operator==(const AssignmentDraft&) const = default;
};

}  // namespace blockscope
