#include "app/session/session.h"

#include <utility>

#include "app/session/compare/side_b.h"
#include "app/session/models/library.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {
namespace {

/// The changes that turn `from` into `to`, among the settings that `include` accepts.
template <class Include>
Changes changes_between(const Scene& from, const Scene& to, const Include& include) {
    Changes changes;
    for (const auto& [key, value] : from.values()) {
        if (!to.has(setting_named(key)) && include(setting_named(key))) changes.push_back({key, ""});
    }
    for (const auto& [key, value] : to.values()) {
        if (include(setting_named(key))) changes.push_back({key, value});
    }
    return changes;
}

/// The scene's model or that of its B side, if it must be read from the disk.
std::optional<std::string> model_to_wait_for(const Library& library, const Scene& scene) {
    for (const Scene& side : {scene, with_b_changes(scene)}) {
        if (library.must_read(side.get(setting::model))) return side.get(setting::model);
    }
    return std::nullopt;
}

}  // namespace

Changes with_fix(Changes asked, const Fix& fix) {
    std::erase_if(asked, [&](const Change& change) { return change.key == fix.key; });
    asked.push_back(fix);
    return asked;
}

Session::Session(const Scene& scene, Library library, Threads threads)
    : scheduler_(std::make_unique<Scheduler>(threads)), library_(std::move(library)) {
    if (const std::string& name = scene.get(setting::model); library_.must_read(name))
        library_.keep(scheduler_->finish(library_.read(name)));
    show(scene, scheduler_->finish(execute(prepare(library_, scene))), false);
}

bool Session::apply(const Changes& changes, std::string_view gesture) {
    if (changes.empty()) return true;
    const Scene before = scene();
    try {
        const bool moves_cursor = std::any_of(changes.begin(), changes.end(),
                                              [](const Change& change) { return change.key == setting::step.key; });
        go_to(before.with(changes), !moves_cursor);
    } catch (const InputError& error) {
        problem_ = Problem{error.what(), changes, working_fixes(changes, error.fixes())};
        return false;
    }
    if (same_computation(before, scene())) {
        // Asking for what is already so also answers a refusal.
        if (setting_named(changes.front().key).computes()) problem_.reset();
        return true;
    }
    problem_.reset();
    if (gesture.empty() || gesture != gesture_) past_.push_back(before);
    gesture_ = gesture;
    future_.clear();
    return true;
}

bool Session::open(const Scene& scene) {
    Changes changes = changes_between(this->scene(), scene, [&](const Setting& setting) {
        return setting.group != Group::Appearance || scene.has(setting);
    });
    changes.push_back(setting::step.to(scene.get(setting::step)));
    return apply(changes);
}

std::vector<Fix> Session::working_fixes(const Changes& asked, const std::vector<Fix>& fixes) {
    std::vector<Fix> working;
    for (const Fix& fix : fixes) {
        try {
            prepare(library_, scene().with(with_fix(asked, fix)));
            working.push_back(fix);
        } catch (const InputError&) {
            continue;
        }
    }
    return working;
}

void Session::go_to(Scene scene, bool keep_cursor) {
    if (pending_ && same_computation(scene, pending_->scene)) {
        // The old run stays usable while the new one is computed.
        scene_.apply(
            changes_between(pending_->scene, scene, [](const Setting& setting) { return !setting.computes(); }));
        focus_ = focus_of(*run_, scene_);
        pending_->scene = std::move(scene);
        return;
    }
    const bool computes = !same_computation(scene, scene_);
    if (computes && wait_for_model(scene, keep_cursor)) return;
    const std::optional<Request> request = computes ? std::optional(prepare(library_, scene)) : std::nullopt;
    drop_pending();
    if (!request) return show(std::move(scene), run_, false);
    if (request->is_quick())
        return show(std::move(scene), scheduler_->finish(execute(*request, run_.get())), keep_cursor);
    pending_ =
        Pending{.scene = std::move(scene),
                .keep_cursor = keep_cursor,
                .run = scheduler_->start([asked = *request, earlier = run_] { return execute(asked, earlier.get()); })};
}

bool Session::wait_for_model(Scene& scene, bool keep_cursor) {
    const std::optional<std::string> path = model_to_wait_for(library_, scene);
    if (!path) return false;
    if (loading() != *path) {
        drop_pending();
        pending_ =
            Pending{.loading = *path,
                    .load = scheduler_->start([library = library_, name = *path] { return library.read(name); })};
    }
    pending_->scene = std::move(scene);
    pending_->keep_cursor = keep_cursor;
    return true;
}

void Session::drop_pending() {
    if (!pending_) return;
    if (!pending_->loaded.empty()) scheduler_->let_go(std::move(pending_->loaded));
    pending_.reset();
    library_.forget_refusals();
}

void Session::show(Scene scene, RunPtr run, bool keep_cursor) {
    if (keep_cursor && scene.has(setting::step)) {
        const Index call = std::min(focus_.call, run->request.calls - 1);
        scene.set(setting::step.to(run->graph()[matching_step(run_->graph(), focus_.cursor, run->graph(), call)].name));
    }
    focus_ = focus_of(*run, scene);
    scene_ = std::move(scene);
    std::swap(run_, run);
    if (run && run != run_ && !run->request.is_quick()) scheduler_->let_go(std::move(run));
}

void Session::travel(std::vector<Scene>& from, std::vector<Scene>& to) {
    if (from.empty()) return;
    const Scene now = scene();
    const Scene target = std::move(from.back());
    from.pop_back();
    problem_.reset();
    gesture_.clear();
    try {
        go_to(now.with(
                  changes_between(now, target, [](const Setting& setting) { return setting.group <= Group::Cursor; })),
              false);
        to.push_back(now);
    } catch (const InputError& error) {
        report(error.what());
    }
}

void Session::undo() {
    if (can_undo()) travel(past_, future_);
}

void Session::limit_undo(bool limited) {
    undo_limit_ = limited ? past_.size() : 0;
    if (!limited) return;
    future_.clear();
    gesture_.clear();
}

void Session::redo() {
    travel(future_, past_);
}

void Session::finish_loading(Pending finished) {
    try {
        library_.keep(finished.loaded.emplace_back(finished.load.take()));
    } catch (const InputError& error) {
        // If it is B's model, the scene still runs and says why B does not.
        library_.note_refusal(finished.loading, error);
    }
    try {
        go_to(finished.scene, finished.keep_cursor);
        if (pending_) pending_->loaded = finished.loaded;
    } catch (const InputError& error) {
        const Changes asked =
            changes_between(scene_, finished.scene, [](const Setting& any) { return any.computes(); });
        problem_ = Problem{error.what(), asked, working_fixes(asked, error.fixes())};
        if (run_->source().origin == NamedModel::Origin::Pretrained) library_.keep(run_->request.source);
        if (can_undo() && same_computation(past_.back(), scene_)) past_.pop_back();
        gesture_.clear();
    }
    if (loading().empty()) library_.forget_refusals();
    scheduler_->let_go(std::move(finished.loaded));
}

void Session::finish_pending() {
    Pending finished = std::move(*pending_);
    pending_.reset();
    if (finished.load) return finish_loading(std::move(finished));
    try {
        show(std::move(finished.scene), finished.run.take(), finished.keep_cursor);
    } catch (const InputError& error) {
        report(error.what());
    } catch (const std::bad_alloc&) {
        report("There is not enough memory for this run. Use fewer tokens, layers or loops.");
    }
}

void Session::poll() {
    if (pending_ && (pending_->load.ready() || pending_->run.ready())) finish_pending();
}

void Session::wait() {
    while (pending_) finish_pending();
}

}  // namespace blockscope
