#include "app/course/progress/profile_transfer.h"

#include <fmt/core.h>

#include "app/course/classroom/assignment/attached_scene.h"
#include "app/course/progress/course_key.h"
#include "app/course/progress/profile_files.h"
#include "app/course/progress/progress_file.h"
#include "app/course/progress/store.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// A profile's files in every course. The folders stay locked for as long as this lives.
struct ProfileOnDisk {
    std::vector<FileLock> locks;
    std::vector<Path> files;
    /// What resets have cleared, and damaged files.
    std::vector<Path> kept_aside;
};

ProfileOnDisk find_profile(const Path& data_folder, std::string_view profile) {
    ProfileOnDisk found;
    if (data_folder.empty()) return found;
    for (const Path& folder : list_folder(data_folder / "progress")) {
        const Path own = profile_file(folder, profile);
        std::vector<Path> files = list_folder(folder);
        std::erase_if(files, [&](const Path& file) { return file.stem().stem() != own.stem(); });
        if (!files.empty()) found.locks.push_back(lock_progress_folder(folder));
        for (const Path& file : files) (file == own ? found.files : found.kept_aside).push_back(file);
    }
    return found;
}

void copy_beside(const Path& export_file, const Path& aside) {
    const ByteSource source = open_file(aside);
    for (Index number = 1;; ++number) {
        const Path copy = export_file.with_extension(fmt::format("old-{}.json", number));
        if (!exists(copy)) return write_file_atomically(copy, source.read({0, source.size}));
    }
}

/// Says how much work that was.
std::string write_all_work(const Path& data_folder, ProfileOnDisk& disk, const Progress& open, const Path& file) {
    refuse_to_replace_input(file, disk.files);
    refuse_to_replace_input(file, disk.kept_aside);
    std::vector<Progress> all{open};
    if (!data_folder.empty()) all.front().lesson_titles = lesson_titles_in(progress_folder(data_folder, open.course));
    for (const Path& each : disk.files) {
        try {
            Progress saved = read_progress_file(each);
            if (each.parent_path() == progress_folder(data_folder, open.course)) {
                all.front().merge(saved);
            } else {
                saved.lesson_titles = lesson_titles_in(each.parent_path());
                all.push_back(std::move(saved));
            }
        } catch (const DamagedProgress&) {
            disk.kept_aside.push_back(each);
        }
    }
    for (Progress& progress : all) progress = without_own_paths(std::move(progress));
    const std::string text = progress_text(all.front(), std::span(all).subspan(1));
    if (std::ssize(text) > progress_file_bytes)
        throw InputError(fmt::format("Your work is over the limit of {} MiB for one file.", progress_file_bytes >> 20));
    write_file_atomically(file, text);
    return amount_of_work(all);
}

}  // namespace

std::string export_profile(const Path& data_folder, const Progress& open, const Path& file) {
    ProfileOnDisk disk = find_profile(data_folder, open.profile);
    return fmt::format("Your work so far ({}) is in {}. Open that file next time to go on.",
                       write_all_work(data_folder, disk, open, file), file.string());
}

std::string leave_computer(const Path& data_folder, const Progress& open, const Path& file) {
    ProfileOnDisk disk = find_profile(data_folder, open.profile);
    const std::string amount = write_all_work(data_folder, disk, open, file);
    for (const Path& aside : disk.kept_aside) copy_beside(file, aside);

    for (const Path& each : disk.files) write_file_atomically(departure_mark(each), "");
    for (const std::vector<Path>& paths : {disk.files, disk.kept_aside}) {
        for (const Path& each : paths) {
            if (const std::error_code error = remove_file(each)) {
                throw InputError(fmt::format("Your work is in {}, but {} cannot be removed: {}.", file.string(),
                                             each.string(), error.message()));
            }
        }
    }
    return fmt::format("Your work ({}) is now only in {}. Take it with you, and open it to go on.", amount,
                       file.string());
}

bool is_progress_path(const Path& path) {
    if (lower_case(path.extension().string()) != ".json") return false;
    try {
        return read_text_file(path, progress_file_bytes).find("\"steps_done\"") != std::string::npos;
    } catch (const InputError&) {
        // Whoever opens it next says why it cannot be read.
        return false;
    }
}

bool is_progress_text(std::string_view text) {
    return trimmed(text).starts_with('{') && text.find("\"steps_done\"") != std::string_view::npos;
}

std::string take_in_profile(const Path& data_folder, const Path& file) {
    return take_in_profile(data_folder, read_text_file(file, progress_file_bytes), file.string());
}

std::string take_in_profile(const Path& data_folder, std::string_view text, const std::string& source) {
    if (std::ssize(text) > progress_file_bytes)
        throw InputError(fmt::format("{} is over the limit of {} MiB.", source, progress_file_bytes >> 20));
    const std::vector<Progress> all = parse_all_progress(text, source);
    if (data_folder.empty()) throw InputError("There is no data folder to keep this work in.");
    const std::string& name = all.front().profile;
    for (const auto& [key, place] : course_keys_for(data_folder, all)) {
        ProgressStore store(data_folder, key, name);
        store.take_in(all[place]);
        if (!store.warning().empty()) throw InputError(fmt::format("{} was not taken in. {}", source, store.warning()));
    }
    return name.empty() ? fmt::format("Guest's work now includes this file's ({}).", amount_of_work(all))
                        : fmt::format("The work of {} ({}) is now on this computer. Give that name to go on.", name,
                                      amount_of_work(all));
}

}  // namespace blockscope
