#pragma once

#include <functional>

#include "engine/formats/json_value.h"
#include "engine/model/spec.h"

namespace blockscope {

// The keys of a transformers config.json by which a model's layers differ.

/// Takes a layer's number, from 0.
using LayerTest = std::function<bool(Index)>;

/// Holds for the last of every `period` layers.
LayerTest every(Index period);

/// Refuses a model of more than a few thousand layers.
LayerSet layers_where(const JsonValue& config, Index layers, const LayerTest& test);

/// `sliding_window` for every layer. `usual` stands in for an absent key.
void config_one_window(const JsonValue& config, Index usual, Spec& spec);

/// The same but for the layers that `layer_types` calls full or, without that key, for which `is_full` holds. That may
/// be empty.
void config_windows(const JsonValue& config, Index usual, const LayerTest& is_full, Spec& spec);

/// Refuses the keys by which transformers makes the layers or the cache of any family differ from `spec`.
void refuse_layer_overrides(const JsonValue& config, const Spec& spec, bool family_has_window);

}  // namespace blockscope
