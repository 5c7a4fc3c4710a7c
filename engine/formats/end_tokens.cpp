#include "engine/formats/end_tokens.h"

namespace blockscope {

std::vector<Index> read_end_tokens(const FileSet& folder, const JsonValue& config) {
    std::vector<JsonValue> sources{config};
    if (folder.has(generation_config_file))
        sources.insert(sources.begin(), read_json(folder.open(generation_config_file)));
    for (const JsonValue& settings : sources) {
        if (!settings.has("eos_token_id")) continue;
        const JsonValue named = settings.at("eos_token_id");
        std::vector<Index> ids;
        for (const JsonValue& id : named.is_list() ? named.items() : std::vector{named}) ids.push_back(id.integer());
        return ids;
    }
    return {};
}

}  // namespace blockscope
