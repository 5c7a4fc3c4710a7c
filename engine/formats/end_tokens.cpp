#include "engine/formats/end_tokens.h"

#include "engine/formats/model_files.h"

namespace blockscope {

std::vector<Index> read_end_tokens(const std::filesystem::path& config) {
    for (const std::filesystem::path& path : {file_in(config.parent_path(), generation_config_file), config}) {
        if (!is_present(path)) continue;
        const JsonValue settings = read_json_file(path);
        if (!settings.has("eos_token_id")) continue;
        const JsonValue named = settings.at("eos_token_id");
        std::vector<Index> ids;
        for (const JsonValue& id : named.is_list() ? named.items() : std::vector{named}) ids.push_back(id.integer());
        return ids;
    }
    return {};
}

}  // namespace blockscope
