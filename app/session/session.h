#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/platform/scheduler.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// A change that was refused. The scene on show is as it was.
struct Problem {
    std::string message;
    /// What was asked for, and single further changes that each make it possible.
    Changes asked;
    std::vector<Fix> fixes;
};

/// What was asked for, with one of its problem's fixes.
Changes with_fix(Changes asked, const Fix& fix);

/// The open scene with its run, its history, and the work under way for its next state. It always holds a scene that
/// runs.
class Session {
public:
    /// Throws an InputError if the scene cannot be run.
    explicit Session(const Scene& scene, Library library = {}, Threads threads = Threads::On);

    View view() const { return {scene_, *run_, focus_}; }
    const RunPtr& run() const { return run_; }
    /// The scene last accepted; ahead of view() while a model is being read, or a large one computed.
    const Scene& scene() const { return pending_ ? pending_->scene : scene_; }
    Library& library() { return library_; }
    Scheduler& scheduler() const { return *scheduler_; }

    /// Applies the changes, or records a problem and returns false. Changes to the computation can be undone; those in
    /// a row under one `gesture`, such as typing or a drag, are undone together.
    bool apply(const Changes& changes, std::string_view gesture = {});
    /// Replaces the whole scene, as one step to undo. The appearance stays.
    bool open(const Scene& scene);

    bool can_undo() const { return past_.size() > undo_limit_; }
    bool can_redo() const { return !future_.empty(); }
    void undo();
    void redo();
    void forget_history() { past_.clear(); }
    /// While it is limited, undo and redo reach no scene from before this call.
    void limit_undo(bool limited);

    const std::optional<Problem>& problem() const { return problem_; }
    /// Shows a failure that did not come from a change of scene, such as a file that cannot be read.
    void report(std::string message) { problem_ = Problem{std::move(message)}; }
    void dismiss_problem() { problem_.reset(); }

    bool busy() const { return pending_.has_value(); }
    /// The model that is being read for scene(), if any, and the share of it that has been.
    std::string loading() const { return pending_ ? pending_->loading : ""; }
    double share_loaded() const { return pending_ ? pending_->load.progress() : 0; }
    /// Takes in finished background work. Call it every frame.
    void poll();
    void wait();

private:
    /// A scene that waits for a model to be read, or else for its run.
    struct Pending {
        Scene scene;
        bool keep_cursor = false;
        std::string loading;
        Future<ModelPtr> load;
        /// What has been read for it so far, which the library might not hold on to.
        std::vector<ModelPtr> loaded;
        Future<RunPtr> run;
    };

    void go_to(Scene scene, bool keep_cursor);
    bool wait_for_model(Scene& scene, bool keep_cursor);
    void drop_pending();
    void show(Scene scene, RunPtr run, bool keep_cursor);
    void travel(std::vector<Scene>& from, std::vector<Scene>& to);
    void finish_pending();
    void finish_loading(Pending finished);
    std::vector<Fix> working_fixes(const Changes& asked, const std::vector<Fix>& fixes);

    std::unique_ptr<Scheduler> scheduler_;
    Library library_;
    Scene scene_;
    RunPtr run_;
    Focus focus_;
    std::optional<Pending> pending_;
    std::optional<Problem> problem_;
    std::vector<Scene> past_;
    std::size_t undo_limit_ = 0;
    std::vector<Scene> future_;
    std::string gesture_;
};

}  // namespace blockscope
