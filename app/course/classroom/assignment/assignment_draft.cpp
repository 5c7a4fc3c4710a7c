#include "app/course/classroom/assignment/assignment_draft.h"

#include <fmt/core.h>

#include "app/model_files/model_files.h"
#include "app/session/user_state/merge.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index assignment_draft_version = 1;

AssignmentDraft::Saved as_saved(const Assignment& assignment) {
    AssignmentDraft::Saved saved{assignment.id, assignment.title};
    for (const AssignedExercise& exercise : assignment.exercises) saved.questions.push_back(exercise.id.text);
    for (const OpenQuestion& open : assignment.explain) saved.questions.push_back(open.question);
    return saved;
}

bool have_one_title(const AssignmentDraft::Saved& a, const AssignmentDraft::Saved& b) {
    return assignment_id_for(a.title) == assignment_id_for(b.title);
}

bool ask_mostly_the_same(const AssignmentDraft::Saved& a, const AssignmentDraft::Saved& b) {
    const auto shared =
        std::ranges::count_if(a.questions, [&](const auto& each) { return std::ranges::count(b.questions, each) > 0; });
    return 2 * shared >= std::max(std::ssize(a.questions), std::ssize(b.questions));
}

Assignment without_id(const AssignmentDraft& draft, const std::string& course) {
    Assignment made{.title = std::string(trimmed(draft.title)),
                    .instructions = draft.instructions,
                    .course = course,
                    .terms = draft.terms};
    for (const AssignmentDraft::Ticked& each : draft.ticked) {
        if (each.course == course) made.exercises.push_back({{each.id}, each.points, draft.terms});
    }
    if (!trimmed(draft.explain).empty()) made.explain.push_back({std::string(trimmed(draft.explain))});
    return made;
}

std::string id_for_draft(const AssignmentDraft& draft, const std::string& course, const Assignment* replaced) {
    const AssignmentDraft::Saved own = as_saved(without_id(draft, course));
    const bool editing = !draft.saved_as.empty();
    if (editing && (draft.retitled() == nullptr || draft.keeps_id(course))) return draft.saved.back().id;
    if (replaced != nullptr && !(editing && replaced->id == draft.saved.back().id)) {
        const AssignmentDraft::Saved old = as_saved(*replaced);
        if (have_one_title(own, old) || ask_mostly_the_same(own, old)) return old.id;
    }
    for (const AssignmentDraft::Saved& old : draft.saved) {
        if (have_one_title(own, old)) return old.id;
    }
    // An assignment that once had this title by mistake has kept the id.
    std::string id = assignment_id_for(own.title);
    for (Index number = 2; std::ranges::count(draft.saved, id, &AssignmentDraft::Saved::id) > 0; ++number)
        id = fmt::format("{}-{}", assignment_id_for(own.title), number);
    return id;
}

}  // namespace

Assignment AssignmentDraft::assignment(const std::string& course, const Assignment* replaced) const {
    Assignment made = without_id(*this, course);
    made.id = id_for_draft(*this, course, replaced);
    return made;
}

const AssignmentDraft::Saved* AssignmentDraft::retitled() const {
    return saved_as.empty() || have_one_title(saved.back(), {"", title}) ? nullptr : &saved.back();
}

bool AssignmentDraft::keeps_id(const std::string& course) const {
    return same_assignment.value_or(ask_mostly_the_same(saved.back(), as_saved(without_id(*this, course))));
}

void AssignmentDraft::note_saved(const Assignment& made, const Path& file) {
    std::erase_if(saved, [&](const Saved& old) { return old.id == made.id; });
    saved.push_back(as_saved(made));
    saved_as = file.string();
    same_assignment.reset();
}

std::string AssignmentDraft::text() const {
    std::vector<std::string> ticks;
    for (const Ticked& each : ticked) {
        ticks.push_back(fmt::format(R"({{"course": {}, "id": {}, "points": {}}})", json_string(each.course),
                                    json_string(each.id), each.points));
    }
    std::vector<std::string> history;
    for (const Saved& each : saved) {
        std::vector<std::string> questions;
        for (const std::string& question : each.questions) questions.push_back(json_string(question));
        history.push_back(fmt::format(R"({{"id": {}, "title": {}, "questions": [{}]}})", json_string(each.id),
                                      json_string(each.title), joined(questions, ", ")));
    }
    return fmt::format(R"({{"version": {}, "title": {}, "instructions": {}, "explain": {},
"attempts": {}, "hints": {}, "solutions": {}, "saved_as": {}, "same_assignment": {},
"ticked": [{}],
"saved": [{}]}}
)",
                       assignment_draft_version, json_string(title), json_string(instructions), json_string(explain),
                       terms.attempts, terms.hints, terms.solutions, json_string(saved_as),
                       same_assignment ? fmt::format("{}", *same_assignment) : "null", joined(ticks, ",\n"),
                       joined(history, ",\n"));
}

AssignmentDraft AssignmentDraft::read(const Path& path) {
    const JsonValue root = read_json_file(path);
    if (root.at("version").integer() != assignment_draft_version)
        root.at("version").refuse(fmt::format("this Blockscope reads version {}.", assignment_draft_version));
    AssignmentDraft draft{root.at("title").text(),
                          root.at("instructions").text(),
                          root.at("explain").text(),
                          {root.at("attempts").integer(), root.at("hints").flag(), root.at("solutions").flag()}};
    for (const JsonValue& each : root.at("ticked").items())
        draft.ticked.push_back({each.at("course").text(), each.at("id").text(), each.at("points").real()});
    for (const JsonValue& each : root.at("saved").items()) {
        Saved& old = draft.saved.emplace_back(Saved{each.at("id").text(), each.at("title").text()});
        for (const JsonValue& question : each.at("questions").items()) old.questions.push_back(question.text());
    }
    if (!draft.saved.empty()) draft.saved_as = root.at("saved_as").text();
    if (root.has("same_assignment")) draft.same_assignment = root.at("same_assignment").flag();
    return draft;
}

AssignmentDraft AssignmentDraft::merged(const AssignmentDraft& base, const AssignmentDraft& mine,
                                        const AssignmentDraft& theirs) {
    // Whichever side saved last also says which assignment the form is for.
    const AssignmentDraft& saver = mine.saved == base.saved && mine.saved_as == base.saved_as ? theirs : mine;
    AssignmentDraft all{merged_text(base.title, mine.title, theirs.title, " / "),
                        merged_text(base.instructions, mine.instructions, theirs.instructions, " "),
                        merged_text(base.explain, mine.explain, theirs.explain, " "),
                        {merged_value(base.terms.attempts, mine.terms.attempts, theirs.terms.attempts),
                         merged_value(base.terms.hints, mine.terms.hints, theirs.terms.hints),
                         merged_value(base.terms.solutions, mine.terms.solutions, theirs.terms.solutions)},
                        {},
                        saver.saved,
                        saver.saved_as,
                        merged_value(base.same_assignment, mine.same_assignment, theirs.same_assignment)};
    for (const Ticked& each : merged_list(base.ticked, mine.ticked, theirs.ticked)) {
        const auto is_same = [&](const Ticked& other) { return other.id == each.id && other.course == each.course; };
        if (std::ranges::none_of(all.ticked, is_same)) all.ticked.push_back(each);
    }
    return all;
}

}  // namespace blockscope
