#include "app/session/models/model_fetch.h"

namespace blockscope {

void ModelFetch::ask(Scheduler& scheduler) {
    if (state() != State::Idle) return;
    failure_.clear();
    asking_ = scheduler.start([settings = settings_, name = name_] { return plan_download(settings, name); });
}

void ModelFetch::download(Scheduler& scheduler) {
    if (!plan_ || downloading_) return;
    failure_.clear();
    const DownloadProgress note = [present = present_](Index bytes, Index /*all*/) { *present = bytes; };
    downloading_ =
        scheduler.start([settings = settings_, plan = *plan_, note] { return download_model(settings, plan, note); });
}

void ModelFetch::cancel() {
    asking_ = {};
    downloading_ = {};
}

std::optional<Path> ModelFetch::poll() {
    try {
        if (asking_.ready()) *present_ = plan_.emplace(asking_.take()).bytes_present;
        if (downloading_.ready()) {
            const Path folder = downloading_.take();
            plan_.reset();
            return folder;
        }
    } catch (const InputError& error) {
        failure_ = error.what();
    }
    return std::nullopt;
}

ModelFetch::State ModelFetch::state() const {
    if (asking_) return State::Asking;
    if (downloading_) return State::Downloading;
    return plan_ ? State::Ready : State::Idle;
}

}  // namespace blockscope
