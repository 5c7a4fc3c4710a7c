#pragma once

#include <span>
#include <string>

#include "app/course/format/course.h"
#include "app/course/progress/progress.h"
#include "app/platform/path.h"

namespace blockscope {

/// What the progress of the course at `path` is kept under. A lesson's file has the key of its folder. Two folders
/// have two keys, even if they have one name, and a folder that is moved keeps its key.
std::string course_key(const Path& data_folder, const Path& path, const Course& course);

/// The titles of the lessons of the course whose progress is in this folder; none if they are not known.
std::set<std::string> lesson_titles_in(const Path& folder);

/// Where this computer keeps each course of a file that comes from elsewhere: a key, and the course's place in the
/// file. Work that may be on several courses has several keys. Throws an InputError if the disk fails.
std::vector<std::pair<std::string, std::size_t>> course_keys_for(const Path& data_folder,
                                                                 std::span<const Progress> courses);

}  // namespace blockscope
