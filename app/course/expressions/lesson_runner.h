#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "app/platform/job.h"
#include "app/session/runs/run.h"
#include "engine/cost/catalogue.h"

namespace blockscope {

/// Thrown by a LessonRunner that works in the background, while it does. Ask again a little later.
struct StillComputing : std::exception {};

/// Runs the scenes that lessons ask about, and keeps the results. It is apart from the learner's Session, so that
/// nothing they change can move an answer. Everything here throws an InputError for a scene that cannot be run.
class LessonRunner {
public:
    /// For a window. From now on checkpoints, large runs and accuracies are worked out on a thread, and asking for one
    /// throws StillComputing until it is there. A checkpoint that the `window` has is not read again.
    void work_in_background(const Library& window) { window_ = &window; }
    /// Gives `other` the scene's checkpoint, if that is here and not there.
    void lend_checkpoint(const Scene& scene, Library& other);

    RunPtr run(const Scene& scene);
    /// Needs no weights, so the scene's model may be one of the catalogue.
    Setup setup(const Scene& scene);
    Extras extras(const Scene& scene) const;
    /// On the test examples of the model's task, from 0 to 1.
    double accuracy(const Scene& scene);

private:
    /// Puts the result of slow work in its place.
    using Delivery = std::function<void(LessonRunner&)>;

    Library& library();
    void load_checkpoint(const Scene& scene);
    void keep_large_run(const std::string& key, RunPtr run);
    void do_slow_work(const std::string& name, const std::function<Delivery(const std::stop_token&)>& work);
    void take_delivery();

    /// Made at the first need, since it reads every bundled model.
    std::optional<Library> library_;
    std::map<std::string, RunPtr> runs_;
    /// Those of `runs_` that were slow, oldest first.
    std::deque<std::string> large_runs_;
    std::map<std::string, double> accuracies_;

    const Library* window_ = nullptr;
    /// The names of all work that has gone to the background.
    std::set<std::string> handed_over_;
    std::optional<Job<Delivery>> job_;
};

/// "block=parallel, loops=2". Throws an InputError for anything else.
Changes parse_changes(std::string_view text);

/// The scene with these changes. Another `model` comes as it is, without the settings made for the one before.
Scene changed_scene(const Scene& scene, const Changes& changes);

}  // namespace blockscope
