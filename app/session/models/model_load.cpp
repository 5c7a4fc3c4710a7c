#include "app/session/models/model_load.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/model_files/model_folder.h"
#include "app/platform/folders.h"
#include "app/session/hub/cache.h"

namespace blockscope {

ModelLoad::ModelLoad(std::string path)
    : path_(std::move(path)), job_([this](const std::stop_token& stop) {
          return load_model(path_, [&](Index read, Index all) {
              if (stop.stop_requested()) throw InputError("Loading was cancelled.");
              share_ = static_cast<double>(read) / static_cast<double>(std::max<Index>(all, 1));
          });
      }) {}

std::string ModelLoad::title() const {
    return title_of_model_path(path_);
}

NamedModel ModelLoad::take() {
    try {
        return describe_model(path_, job_.take());
    } catch (const std::bad_alloc&) {
        throw InputError(fmt::format("There is not enough memory to load {}.", title()));
    }
}

bool is_slow_to_open(const Library& library, const std::string& name) {
    if (!library.must_read(name)) return false;
    const Path folder = is_folder(name) ? name : absolute(name).parent_path().string();
    Index bytes = 0;
    for (const Path& file : list_folder(folder)) bytes += stamp_of(file).size;
    return bytes > 2'000'000;
}

std::string title_of_model_path(const std::string& path) {
    Path folder = Path(path).lexically_normal();
    const std::string file = folder.filename().string();
    if (file.empty() || file == "config.json" || file.starts_with("model.safetensors")) folder = folder.parent_path();
    if (folder.parent_path().filename() == "snapshots") folder = folder.parent_path().parent_path();
    const std::string title = folder.filename().string();
    if (title.starts_with(cached_model_prefix)) return title.substr(title.rfind("--") + 2);
    return title.empty() ? path : title;
}

}  // namespace blockscope
