#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/scratch_folder.h"

namespace blockscope::testing {

/// Makes a small GPT-2 whose tokens are "a", "b" and these, and gives its folder.
inline std::string model_with_tokens(const ScratchFolder& folder, const std::vector<std::string>& tokens) {
    std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2", folder / "tiny",
                          std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
    nlohmann::json tokenizer = nlohmann::json::parse(R"({
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
        "model": {"vocab": {"a": 0, "b": 1}, "merges": []}})");
    int id = 2;
    for (const std::string& token : tokens) tokenizer["added_tokens"].push_back({{"id", id++}, {"content", token}});
    folder.write("tiny/tokenizer.json", tokenizer.dump());
    return folder / "tiny";
}

}  // namespace blockscope::testing
