#include "engine/formats/families/layer_config.h"

#include <fmt/format.h>

#include "engine/base/text.h"
#include "engine/formats/families/family_config.h"

namespace blockscope {

LayerTest every(Index period) {
    return [period](Index layer) { return (layer + 1) % period == 0; };
}

LayerSet layers_where(const JsonValue& config, Index layers, const LayerTest& test) {
    constexpr Index max_layers = 4096;
    if (layers > max_layers) {
        throw InputError(fmt::format("{}: {} is over the limit of {} for a model whose layers can differ.",
                                     config.file(), counted(layers, "layer"), grouped(max_layers)));
    }
    LayerSet set;
    for (Index layer = 0, first = 0; layer <= layers; ++layer) {
        if (layer < layers && test(layer)) continue;
        set.add({first, layer - first});
        first = layer + 1;
    }
    return set;
}

void config_one_window(const JsonValue& config, Index usual, Spec& spec) {
    spec.window = config_size(config, {"sliding_window"}, config.mentions("sliding_window") ? 0 : usual);
}

void config_windows(const JsonValue& config, Index usual, const LayerTest& is_full, Spec& spec) {
    config_one_window(config, usual, spec);
    if (spec.window == 0) {
        spec.full_layers.add({0, spec.layers});
    } else if (config.has("layer_types")) {
        const std::vector<JsonValue> types = config.at("layer_types").items();
        spec.full_layers = layers_where(config, std::ssize(types),
                                        [&](Index layer) { return types[layer].word() == "full_attention"; });
    } else if (is_full) {
        spec.full_layers = layers_where(config, spec.layers, is_full);
    }
    if (spec.full_layers.count({0, spec.layers}) < spec.layers) return;
    spec.window = 0;
    if (!spec.full_rotary) spec.full_layers = {};
}

void refuse_layer_overrides(const JsonValue& config, const Spec& spec, bool family_has_window) {
    if (config.has("per_layer_config") && !config.at("per_layer_config").keys().empty()) {
        refuse_feature(config.at("per_layer_config"), "layers that differ");
    }
    if (config.has("kv_sharing_modes")) refuse_feature(config.at("kv_sharing_modes"), "layers that share a cache");
    if (config.has("layer_types")) {
        const std::vector<JsonValue> types = config.at("layer_types").items();
        if (std::ssize(types) != spec.layers) {
            config.at("layer_types").refuse(fmt::format("the model has {}.", counted(spec.layers, "layer")));
        }
        for (Index layer = 0; layer < spec.layers; ++layer) {
            const bool slides = spec.window > 0 && !spec.full_layers.contains(layer);
            if (types[layer].word() != (slides ? "sliding_attention" : "full_attention"))
                refuse_feature(types[layer], "that kind of layer in this model");
        }
        return;
    }
    // Transformers shortens its cache by these keys even where the family's attention has no window.
    for (const std::string_view key : {"sliding_window", "attention_chunk_size"}) {
        if (family_has_window && key == "sliding_window") continue;
        if (config.integer(key, spec.max_positions) < spec.max_positions) {
            refuse_feature(config.at(key), "a cache that is shorter than what attention sees");
        }
    }
}

}  // namespace blockscope
