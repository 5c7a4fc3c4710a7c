#pragma once

#include <filesystem>
#include <string>

#include "app/course/format/course.h"
#include "app/course/progress/progress.h"

namespace blockscope {

/// What the progress of the course at `path` is kept under. A lesson's file has the key of its folder. Two folders
/// have two keys, even if they have one name, and a folder that is moved keeps its key.
std::string course_key(const std::filesystem::path& data_folder, const std::filesystem::path& path,
                       const Course& course);

/// The key on this computer for progress that comes from another. Throws an InputError if the disk fails.
std::string course_key_for(const std::filesystem::path& data_folder, const Progress& progress);

}  // namespace blockscope
