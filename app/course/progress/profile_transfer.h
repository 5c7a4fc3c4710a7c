#pragma once

#include <string>

#include "app/course/progress/progress.h"
#include "app/platform/path.h"

// Taking a person's work off one computer, and onto another. Failures throw an InputError.
namespace blockscope {

/// Writes the person's work on every course to `file`. `open` is their work on the open course, which the disk may not
/// have in full. Returns a sentence that says what was done.
std::string export_profile(const Path& data_folder, const Progress& open, const Path& file);
/// The same, and only then removes it from the data folder.
std::string leave_computer(const Path& data_folder, const Progress& open, const Path& file);

/// Whether this is a JSON file that is meant as progress and not as a model's config, sound or not.
bool is_progress_path(const Path& path);

/// The same for a text that may be a scene.
bool is_progress_text(std::string_view text);

/// Merges an exported file's text into the profile of its name. `source` is for messages. Returns a sentence that says
/// what was done.
std::string take_in_profile(const Path& data_folder, std::string_view text, const std::string& source);
std::string take_in_profile(const Path& data_folder, const Path& file);

}  // namespace blockscope
