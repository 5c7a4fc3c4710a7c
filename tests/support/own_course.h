#pragma once

#include "support/scratch_folder.h"

namespace blockscope {

/// Writes a course whose one exercise, `sky`, is a choice among these options, and returns its folder.
inline std::filesystem::path write_own_course(const ScratchFolder& root, const std::string& folder,
                                              const std::string& options = "'green', 'blue'",
                                              const std::string& title = "Colours") {
    std::filesystem::create_directories(root / folder);
    root.write(folder + "/01-colours.md", "# " + title +
                                              "\n\n## Sky {#sky}\n\n```toml exercise\nid = 'sky'\nkind = 'choice'\n"
                                              "question = 'What colour is the sky?'\nanswer = '\"blue\"'\noptions = [" +
                                              options + "]\n```\n");
    return root / folder;
}

}  // namespace blockscope
