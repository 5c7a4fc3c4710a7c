#include "app/session/hub/cache.h"

#include <algorithm>
#include <tuple>

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string with_first_replaced(std::string text, std::string_view from, std::string_view to) {
    if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
    return text;
}

std::string revision_name(const Path& folder, const Path& snapshot) {
    const std::string commit = snapshot.filename().string();
    for (const Path& ref : list_folder(folder / "refs")) {
        if (stamp_of(ref).size > 0 && trimmed(read_text_file(ref)) == commit) return ref.filename().string();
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

void list_snapshot(const Path& folder, const Path& snapshot, std::vector<CachedModel>& models) {
    const ModelFiles files = find_model_files(snapshot);
    const Path checkpoint = files.checkpoint.value_or("");
    if (!is_checkpoint_name(checkpoint) || !exists(checkpoint) || files.adapter) return;
    const Model model = load_model_config(snapshot);
    const bool is_main = is_present(folder / "refs/main");
    models.push_back({with_first_replaced(folder.filename().string().substr(cached_model_prefix.size()), "--", "/"),
                      is_main ? folder : snapshot, model.family, count_parameters(model.spec), is_runnable(model),
                      is_main ? "" : revision_name(folder, snapshot)});
}

}  // namespace

std::vector<CachedModel> list_cached_models(const HubSettings& settings) {
    std::vector<CachedModel> models;
    for (const Path& folder : list_folder(settings.cache)) {
        if (!folder.filename().string().starts_with(cached_model_prefix)) continue;
        std::vector<Path> snapshots;
        unless_refused([&] { snapshots = cached_snapshots(folder); });
        for (const Path& snapshot : snapshots) unless_refused([&] { list_snapshot(folder, snapshot, models); });
    }
    std::ranges::sort(models, {}, [](const CachedModel& model) { return std::tie(model.name, model.revision); });
    return models;
}

Path cache_folder(const HubSettings& settings, std::string_view name) {
    return settings.cache / (std::string(cached_model_prefix) + with_first_replaced(std::string(name), "/", "--"));
}

}  // namespace blockscope
