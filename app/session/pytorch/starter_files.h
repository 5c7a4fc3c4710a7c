#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "app/session/runs/run.h"

namespace blockscope {

struct ExportedFile {
    std::string name;
    std::string bytes;
};

/// Each is posed in starter_TASK.py.
constexpr std::array<std::string_view, 5> starter_tasks{"head", "wrapper", "split", "parallel", "cache"};
constexpr std::string_view starter_weights_file = "starter.safetensors";

std::string starter_file_name(std::string_view task);

/// The starters of the tasks that this run can pose and, if there are any, the weights and inputs that they load. Those
/// are laid out as plain matrices, whatever the run's plan is.
Steps<std::vector<ExportedFile>> starter_files(const Run& run);

/// The scene against which the starters are checked: it reads the prompt alone, and says nothing of the view.
Scene starter_scene(const Scene& scene, const Run& run);

}  // namespace blockscope
