#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "engine/formats/tokenizer_files.h"
#include "support/fixtures.h"

namespace blockscope {

/// The folders that tests/reference/make_tokenizers.py makes.
inline std::filesystem::path tokenizer_sample(std::string_view style) {
    return std::filesystem::path(BLOCKSCOPE_TEST_DIR) / "reference/tokenizers" / style;
}

constexpr Index roomy_embedding = 600;

/// Llama has no tokenizer class of its own, so its tokenizer.json counts as it is written.
inline Vocabulary sample_vocabulary(std::string_view style) {
    return read_vocabulary(files_of(tokenizer_sample(style)), "llama", roomy_embedding).finish();
}

inline std::string edited_sample(std::string_view style, std::string_view from, std::string_view to) {
    std::string text = read_text_file(tokenizer_sample(style) / "tokenizer.json");
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace blockscope
