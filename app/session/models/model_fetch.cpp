#include "app/session/models/model_fetch.h"

#include <utility>

namespace blockscope {

void ModelFetch::ask() {
    if (state() != State::Idle) return;
    failure_.clear();
    asking_.emplace([this](const std::stop_token& stop) { return plan_download(settings_, name_, stop); });
}

void ModelFetch::download() {
    if (!plan_ || downloading_) return;
    failure_.clear();
    downloading_.emplace([this, plan = *plan_](const std::stop_token& stop) {
        const auto note = [this](Index present, Index /*bytes*/) { present_ = present; };
        return download_model(settings_, plan, note, stop);
    });
}

void ModelFetch::cancel() {
    if (asking_) asking_->cancel();
    if (downloading_) downloading_->cancel();
}

std::optional<Path> ModelFetch::poll() {
    try {
        if (asking_ && asking_->done()) {
            auto finished = std::move(*asking_);
            asking_.reset();
            plan_ = finished.take();
            present_ = plan_ ? plan_->bytes_present : 0;
        }
        if (downloading_ && downloading_->done()) {
            auto finished = std::move(*downloading_);
            downloading_.reset();
            std::optional<Path> folder = finished.take();
            if (folder) plan_.reset();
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
