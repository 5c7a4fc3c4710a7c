#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "app/platform/path.h"
#include "app/platform/scheduler.h"
#include "app/session/hub/download.h"

namespace blockscope {

/// Getting one model from the hub in the background. Only ask() and download() contact it.
class ModelFetch {
public:
    enum class State { Idle, Asking, Ready, Downloading };

    ModelFetch(HubSettings settings, std::string name) : settings_(std::move(settings)), name_(std::move(name)) {}

    /// From Idle: asks for the size.
    void ask(Scheduler& scheduler);
    /// From Ready: starts, or carries on after a cancel or a failure.
    void download(Scheduler& scheduler);
    void cancel();
    /// Takes in finished work. Gives the model's folder, once, when it is whole.
    std::optional<Path> poll();

    State state() const;
    Index bytes() const { return plan_ ? plan_->bytes : 0; }
    Index bytes_present() const { return *present_; }
    /// Why the last try failed; empty if it did not.
    const std::string& failure() const { return failure_; }

private:
    HubSettings settings_;
    std::string name_;
    std::optional<DownloadPlan> plan_;
    std::string failure_;
    std::shared_ptr<std::atomic<Index>> present_ = std::make_shared<std::atomic<Index>>();
    Future<DownloadPlan> asking_;
    Future<Path> downloading_;
};

}  // namespace blockscope
