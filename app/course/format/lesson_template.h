#pragma once

#include "app/platform/path.h"

namespace blockscope {

/// Writes a lesson to start from, and returns its file: `path` if that ends in .md, or else the next numbered file of
/// that folder. Its ids differ from those of the lessons beside it. Throws an InputError rather than replace a file.
Path write_lesson_template(const Path& path);

}  // namespace blockscope
