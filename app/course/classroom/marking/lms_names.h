#pragma once

#include <optional>
#include <string>

#include "app/platform/path.h"

namespace blockscope {

/// What a learning management system says of a student in the name that it gives their file or folder.
struct LmsName {
    std::string id;
    std::string name;
    /// Canvas's own number for the file; empty for Moodle.
    std::string file_id;
};

/// From a path with one of these forms:
/// - Moodle: `NAME_ID_assignsubmission_…`, for a folder or a file;
/// - Canvas: `name_ID_FILEID_…` or `name_ID_text.html`, perhaps with `LATE_` before the id.
std::optional<LmsName> lms_name_in(const Path& path);

}  // namespace blockscope
