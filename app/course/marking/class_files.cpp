#include "app/course/marking/class_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "app/course/answers/typed_text.h"
#include "app/course/assignment/hand_in.h"
#include "app/course/progress/progress_file.h"
#include "engine/base/text.h"
#include "engine/io/files.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

/// What systems hide in a folder, and what a teacher keeps beside the work: the marks and the assignment.
bool is_no_hand_in(const fs::path& path) {
    const std::string name = lower_case(path.filename().string());
    return name.starts_with('.') || name.starts_with("~$") || name.ends_with(":zone.identifier") ||
           blockscope::is_among(name, {"__macosx", "thumbs.db", "desktop.ini"}) || name.ends_with(".csv") ||
           is_assignment_path(path);
}

/// Links to folders are not followed, so it ends.
void list_hand_ins(const fs::path& root, const fs::path& inside, std::vector<fs::path>& files, ClassFiles& found) {
    std::error_code error;
    fs::directory_iterator entry(root / inside, error);
    for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
        if (is_no_hand_in(entry->path())) continue;
        std::error_code unknown;
        if (fs::is_directory(entry->symlink_status(unknown))) {
            list_hand_ins(root, inside / entry->path().filename(), files, found);
        } else {
            files.push_back(inside / entry->path().filename());
        }
    }
    if (!error) return;
    const std::string reason =
        fmt::format("The folder {} cannot be read: {}.", (inside.empty() ? root : inside).string(), error.message());
    if (inside.empty()) throw InputError(reason);
    found.skipped.push_back({inside.generic_string(), false, reason});
}

/// The greater of these is the file to mark.
auto hand_in_rank(const HandedIn& handed, const Assignment* assignment) {
    const Progress work = assignment != nullptr ? work_on(*assignment, handed.progress) : handed.progress;
    std::int64_t latest = 0;
    for (const Attempt& attempt : work.attempts) latest = std::max(latest, attempt.time);
    for (const auto& entry : work.explanations) latest = std::max(latest, entry.second.time);
    return std::tuple(latest, work.attempts.size() + work.explanations.size());
}

}  // namespace

ClassFiles read_class_files(const fs::path& folder, const Assignment* assignment, const std::stop_token& stop) {
    ClassFiles found;
    std::vector<fs::path> files;
    list_hand_ins(folder, {}, files, found);
    std::sort(files.begin(), files.end());

    std::map<std::string, std::vector<HandedIn>> by_name;
    for (fs::path& path : files) {
        if (stop.stop_requested()) break;
        const std::string file = path.generic_string();
        try {
            Progress progress = parse_progress(read_text_file(folder / path), file);
            const std::string name = folded_text(progress.profile).empty() ? path.replace_extension().generic_string()
                                                                           : std::string(trimmed(progress.profile));
            by_name[folded_text(name)].push_back({name, file, std::move(progress)});
        } catch (const InputError& error) {
            found.skipped.push_back({file, false, error.what()});
        }
    }
    for (auto& named : by_name) {
        std::vector<HandedIn>& same = named.second;
        HandedIn& kept = *std::max_element(same.begin(), same.end(), [&](const HandedIn& a, const HandedIn& b) {
            return hand_in_rank(a, assignment) < hand_in_rank(b, assignment);
        });
        for (const HandedIn& other : same) {
            if (&other == &kept) continue;
            found.skipped.push_back({other.file, true,
                                     fmt::format("{} is a duplicate: {} is also from {}, and is the one marked.",
                                                 other.file, kept.file, quoted_answer(kept.name))});
        }
        found.students.push_back(std::move(kept));
    }
    return found;
}

}  // namespace blockscope
