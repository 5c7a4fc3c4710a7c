#pragma once

#include <string>
#include <string_view>

#include "app/course/progress/progress.h"
#include "engine/base/error.h"

namespace blockscope {

/// The file may be sound, but this version of the program cannot tell.
class NewerProgressError : public InputError {
public:
    using InputError::InputError;
};

/// An explanation's scene may carry a trained run.
constexpr Index progress_file_bytes = Index{32} << 20;

/// JSON, as it is stored and handed in. A whole profile also has the person's work on `other_courses`.
std::string progress_text(const Progress& progress, std::span<const Progress> other_courses = {});

// These throw an InputError that names `file` and the place.
Progress parse_progress(std::string_view text, std::string_view file);
/// The file's own course, and then any others.
std::vector<Progress> parse_all_progress(std::string_view text, std::string_view file);

}  // namespace blockscope
