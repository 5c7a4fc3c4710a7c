#pragma once

#include "app/platform/path.h"
#include "engine/formats/model_reader.h"

namespace blockscope {

// A model folder holds config.json and model.safetensors (or its shards), in our own format or in that of a family
// of transformers. Bad files throw an InputError that names the file and the cause.

/// Takes the folder, or its config.json or one of its checkpoint files. The weights are those of weight_slots(), or
/// none at all: see why_no_weights(). Its progress is the share of the parameters read.
Steps<Model> load_model(Path path);

/// Everything but the weights and a checkpoint's tokenizer, without opening the checkpoint: enough to cost a model.
Model load_model_config(const Path& path);

/// Writes our own format, making the folder if need be. It replaces a model saved earlier, but no other checkpoint.
/// `model.weights` must fill every slot of the spec, as those from fit_weights() do.
void save_model(const Model& model, const Path& folder);

/// Throws the InputError that saving a model there would, and leaves nothing behind.
void check_can_save_model(const Path& folder);

}  // namespace blockscope
