#include "engine/formats/tokenizer_stages.h"

#include <algorithm>

namespace blockscope {

std::vector<JsonValue> stages_of(const JsonValue& stage, std::string_view list) {
    if (stage.word("type", "") != "sequence") return {stage};
    std::vector<JsonValue> stages;
    for (const JsonValue& member : stage.at(list).items()) {
        for (const JsonValue& inner : stages_of(member, list)) stages.push_back(inner);
    }
    return stages;
}

Index byte_level_stages(const JsonValue& file) {
    if (!file.has("pre_tokenizer")) return 0;
    return std::ranges::count_if(stages_of(file.at("pre_tokenizer"), "pretokenizers"),
                                 [](const JsonValue& stage) { return stage.at("type").word() == "bytelevel"; });
}

void refuse_tokenizer_feature(const JsonValue& setting) {
    setting.refuse("Blockscope's tokenizer does not implement that.");
}

}  // namespace blockscope
