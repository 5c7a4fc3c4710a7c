#include "app/session/hub/cache.h"

#include <algorithm>
#include <tuple>

#include "engine/base/text.h"
#include "engine/files/files.h"
#include "engine/formats/model_files.h"
#include "engine/formats/model_folder.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

std::string with_first_replaced(std::string text, std::string_view from, std::string_view to) {
    if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
    return text;
}

std::string revision_name(const fs::path& folder, const fs::path& snapshot) {
    const std::string commit = snapshot.filename().string();
    std::error_code unreadable;
    for (const fs::directory_entry& ref : fs::directory_iterator(folder / "refs", unreadable)) {
        if (ref.is_regular_file(unreadable) && trimmed(read_text_file(ref.path())) == commit) {
            return ref.path().filename().string();
        }
    }
    return commit.substr(0, 7);
}

/// A cache holds all sorts of models, and parts of them. Opening the folder gives the reason why one is not listed.
template <class Read>
void unless_refused(const Read& read) {
    try {
        read();
    } catch (const InputError&) {
        return;
    }
}

void list_snapshot(const fs::path& folder, const fs::path& snapshot, std::vector<CachedModel>& models) {
    const ModelFiles files = find_model_files(snapshot);
    const fs::path checkpoint = files.checkpoint.value_or("");
    std::error_code unreadable;
    if (!is_checkpoint_name(checkpoint) || !fs::exists(checkpoint, unreadable) || files.adapter) return;
    const Model model = load_model_config(snapshot);
    const bool is_main = is_present(folder / "refs/main");
    models.push_back({with_first_replaced(folder.filename().string().substr(cached_model_prefix.size()), "--", "/"),
                      is_main ? folder : snapshot, model.family, count_parameters(model.spec), is_runnable(model),
                      is_main ? "" : revision_name(folder, snapshot)});
}

}  // namespace

std::vector<CachedModel> list_cached_models(const HubSettings& settings) {
    std::vector<CachedModel> models;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(settings.cache, unreadable)) {
        const fs::path& folder = entry.path();
        if (!folder.filename().string().starts_with(cached_model_prefix)) continue;
        std::vector<fs::path> snapshots;
        unless_refused([&] { snapshots = cached_snapshots(folder); });
        for (const fs::path& snapshot : snapshots) unless_refused([&] { list_snapshot(folder, snapshot, models); });
    }
    std::ranges::sort(models, {}, [](const CachedModel& model) { return std::tie(model.name, model.revision); });
    return models;
}

fs::path cache_folder(const HubSettings& settings, std::string_view name) {
    return settings.cache / (std::string(cached_model_prefix) + with_first_replaced(std::string(name), "/", "--"));
}

}  // namespace blockscope
