#pragma once

#include <optional>

#include "engine/base/index.h"

namespace blockscope {

// What a desktop can always do, and a browser may not.

/// Whether what is written to the data folder outlasts the program. That may change while it runs.
bool keeps_files();
/// Whether a file that was opened is the user's own, whose later changes show, and not a copy.
bool follows_opened_files();
/// Whether a file that was saved is surely the user's. A download may be blocked or cancelled unseen.
bool confirms_saves();
/// Whether several files can be saved together. A browser renames them one by one, and holds back Python files.
bool saves_folders();
/// Whether Ctrl+S, F5 and the like are the program's to use.
bool has_command_keys();
/// Whether an HttpReply has the headers of the redirects that led to it.
bool sees_redirects();
/// The bytes that can still be allocated, where a limit is known.
std::optional<Index> free_memory();

}  // namespace blockscope
