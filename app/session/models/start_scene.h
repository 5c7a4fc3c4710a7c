#pragma once

#include <array>

#include "app/session/runs/focus.h"

namespace blockscope {

/// The bundled twins that the Start page switches between.
constexpr std::array<std::string_view, 3> english_twins{"english-serial", "english-parallel", "english-looped"};

/// A scene on the Start page that names no model gets the first twin.
Scene with_start_model(Scene scene);
/// What a first run opens.
Scene first_run_scene();

bool speaks_english(const Run& run);
/// Whether it was trained on a task that is not to predict the next token of its prompt.
bool has_other_task(const Run& run);
/// Opens the first twin, unless the open model speaks its language. Either way the cursor goes to the end, and the
/// answer is the model's own.
Changes changes_to_start(const View& view);

}  // namespace blockscope
