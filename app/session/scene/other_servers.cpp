#include "app/session/scene/other_servers.h"

#include <fmt/core.h>

#include "app/platform/environment.h"
#include "app/platform/folders.h"
#include "app/session/hub/settings.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::vector<std::string> models_that_can_open(const Scene& scene) try {
    return models_named(scene);
} catch (const InputError&) {
    // A comparison that cannot be read opens nothing, and is refused where it is used.
    return {};
}

}  // namespace

void refuse_other_server(const Path& written, const Path& folder) {
    const std::string server = lower_case(written.server());
    // What is in the data folder was written by this program, for what the user had opened.
    if (server.empty() || (!folder.empty() && folder == user_data_folder())) return;
    for (const Path& known : {absolute(folder), home_folder(), user_data_folder(), hub_settings().cache}) {
        if (lower_case(known.server()) == server) return;
    }
    throw InputError(
        fmt::format("{} is on another computer, which a file may not send Blockscope to. Open it yourself, or give its "
                    "path from the file's folder.",
                    written.string()));
}

void refuse_other_servers(const Scene& scene, const Path& folder) {
    for (const auto& declared : {setting::model, setting::cost_model, setting::train_text, setting::course,
                                 setting::assignment, setting::check_file})
        refuse_other_server(scene.get(declared), folder);
    for (const std::string& name : models_that_can_open(scene)) refuse_other_server(name, folder);
}

}  // namespace blockscope
