#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "app/platform/path.h"
#include "app/session/hub/cache.h"
#include "app/session/models/model_fetch.h"
#include "app/ui/widgets/file_dialog.h"

namespace blockscope {

/// Where a model is chosen: a folder, a checkpoint in the Hugging Face cache, or one to download.
class ModelCard {
public:
    ModelCard();

    void show(Ui& ui);
    /// Call it every frame. Gives the model to open, if one was chosen or has arrived.
    std::optional<Path> update(Ui& ui);

private:
    void draw(Ui& ui);
    void draw_cached(Ui& ui, const CachedModel& model);
    void draw_offer(Ui& ui, const OfferedModel& offer, ModelFetch& fetch);
    void follow_fetch(Ui& ui, const OfferedModel& offer, ModelFetch& fetch);

    HubSettings hub_;
    std::vector<CachedModel> cached_;
    /// One for each of offered_models.
    std::deque<ModelFetch> fetches_;
    Errands errands_;
    FileDialog dialog_;
    std::optional<Path> chosen_;
    bool open_ = false;
};

}  // namespace blockscope
