#include "app/course/classroom/assignment/hand_in.h"

#include <fmt/core.h>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/attached_scene.h"
#include "app/course/progress/progress_file.h"
#include "app/platform/files.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {

QuestionKey assigned_question(const Assignment& assignment, std::string_view name, const Exercise& exercise) {
    return {exercise.id, student_seed(assignment.id, name, exercise), assignment.id};
}

QuestionKey assigned_question(const Assignment& assignment, const Progress& progress, const Exercise& exercise) {
    const auto id = progress.seeded_by.find(assignment.id);
    return assigned_question(assignment, id != progress.seeded_by.end() ? id->second : progress.profile, exercise);
}

std::vector<QuestionKey> explanation_keys(const Assignment& assignment, const Progress& progress) {
    std::vector<QuestionKey> keys(assignment.explain.size());
    const auto is_free = [&](const QuestionKey& key) { return std::ranges::count(keys, key) == 0; };
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto same = std::ranges::find_if(progress.explanations, [&](const auto& entry) {
            return entry.first.assignment == assignment.id && entry.second.question == assignment.explain[i].question &&
                   is_free(entry.first);
        });
        if (same != progress.explanations.end()) keys[i] = same->first;
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
        for (std::size_t number = i + 1; keys[i].exercise.empty(); number += keys.size()) {
            const QuestionKey key{fmt::format("explain-{}", number), 0, assignment.id};
            if (is_free(key)) keys[i] = key;
        }
    }
    return keys;
}

Progress work_on(const Assignment& assignment, const Progress& progress) {
    Progress work{.course = progress.course,
                  .profile = progress.profile,
                  .help = progress.help,
                  .attempts = progress.attempts,
                  .explanations = progress.explanations};
    const auto is_other = [&](const auto& entry) { return entry.first.assignment != assignment.id; };
    std::erase_if(work.help, is_other);
    std::erase_if(work.explanations, is_other);
    std::erase_if(work.attempts, [&](const Attempt& attempt) { return attempt.question.assignment != assignment.id; });
    if (const auto id = progress.seeded_by.find(assignment.id); id != progress.seeded_by.end())
        work.seeded_by.insert(*id);
    return work;
}

Progress export_hand_in(SavedProfile& saved, const Assignment* assignment, const Path& path) {
    saved.refresh();
    if (assignment != nullptr) refuse_to_replace_input(path, {&assignment->file, 1});
    Progress work = assignment != nullptr ? work_on(*assignment, saved.progress()) : saved.progress();
    write_file_atomically(path, progress_text(without_own_paths(work)));
    return work;
}

std::string hand_in_file_name(std::string_view title, std::string_view name) {
    const auto safe = [](std::string_view text) {
        constexpr std::size_t max_bytes = 80;
        const std::string start = valid_utf8(text, max_bytes);
        const std::vector<std::string_view> words = split(start, " \t\n/\\:*?\"<>|.");
        return joined({words.begin(), words.end()}, " ");
    };
    return fmt::format("{} - {}.json", safe(title), safe(name));
}

Changes changes_to_work_on(const Path& path) {
    const Assignment assignment = read_assignment(path);
    assigned_exercises(assignment, load_course(assignment.course));
    return {setting::page.to("class"), setting::maximised.reset(), setting::assignment.to(absolute(path).string())};
}

}  // namespace blockscope
