#include "app/course/expressions/lesson_runner.h"

#include <fmt/core.h>

#include "app/course/answers/changes.h"
#include "app/model_files/model_folder.h"
#include "app/session/cost/real_models.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/train/evaluate.h"

namespace blockscope {
namespace {

std::string computation_key(const Scene& scene) {
    std::string key;
    for (const auto& [name, value] : scene.values()) {
        if (setting_named(name).computes()) key += fmt::format("{}={}\n", name, value);
    }
    return key;
}

void share_checkpoint(const Scene& scene, const Library& from, Library& to) {
    if (!to.must_read(scene.get(setting::model))) return;
    for (const ModelPtr& model : from.models()) {
        if (scene.is(setting::model, model->name)) to.keep(model);
    }
}

}  // namespace

Library& LessonRunner::library() {
    return library_ ? *library_ : library_.emplace();
}

void LessonRunner::take_delivery() {
    if (!job_ || !job_->done()) return;
    Job<Delivery> finished = std::move(*job_);
    job_.reset();
    try {
        finished.take()(*this);
    } catch (const InputError&) {
        // Whoever still wants it does the work again, and gets the error.
        return;
    }
}

void LessonRunner::do_slow_work(const std::string& name, const std::function<Delivery(const std::stop_token&)>& work) {
    // Work is handed over only once, or an expression that needs more large runs than are kept would never end.
    if (window_ == nullptr || (!job_ && handed_over_.contains(name))) return work({})(*this);
    if (!job_) {
        handed_over_.insert(name);
        job_.emplace(work);
    }
    throw StillComputing{};
}

void LessonRunner::lend_checkpoint(const Scene& scene, Library& other) {
    share_checkpoint(scene, library(), other);
}

void LessonRunner::load_checkpoint(const Scene& scene) {
    if (window_ == nullptr) return;
    share_checkpoint(scene, *window_, library());
    if (!library().must_read(scene.get(setting::model))) return;
    do_slow_work("load " + scene.get(setting::model),
                 [path = scene.get(setting::model)](const std::stop_token& stop) -> Delivery {
                     Model model = load_model(path, [&](Index /*read*/, Index /*all*/) {
                         if (stop.stop_requested()) throw InputError("Loading was cancelled.");
                     });
                     return [named = std::make_shared<const NamedModel>(describe_model(path, std::move(model)))](
                                LessonRunner& runner) { runner.library().keep(named); };
                 });
}

void LessonRunner::keep_large_run(const std::string& key, RunPtr run) {
    // Enough to compare two scenes with a third.
    constexpr std::size_t max_kept = 3;
    if (large_runs_.size() == max_kept) {
        runs_.erase(large_runs_.front());
        large_runs_.pop_front();
    }
    large_runs_.push_back(key);
    runs_[key] = std::move(run);
}

RunPtr LessonRunner::run(const Scene& scene) {
    take_delivery();
    const std::string key = computation_key(scene);
    if (const auto known = runs_.find(key); known != runs_.end()) return known->second;
    if (built_in_catalogue().find(scene.get(setting::model)) != nullptr)
        throw InputError(fmt::format("{} has no weights here: it can be costed inside with(…), but not run.",
                                     scene.get(setting::model)));
    load_checkpoint(scene);
    const Request request = prepare(library(), scene);
    if (!request.is_quick()) {
        do_slow_work("run " + key, [request, key](const std::stop_token& stop) -> Delivery {
            return [key, done = execute(request, nullptr, stop)](LessonRunner& runner) {
                runner.keep_large_run(key, done);
            };
        });
        return runs_.at(key);
    }
    constexpr std::size_t max_kept = 32;
    if (runs_.size() >= max_kept)
        std::erase_if(runs_, [](const auto& entry) { return entry.second->request.is_quick(); });
    return runs_[key] = execute(request);
}

Setup LessonRunner::setup(const Scene& scene) {
    unpack_carried_models(library(), scene);
    const CatalogueEntry* entry = built_in_catalogue().find(scene.get(setting::model));
    return configure(
        entry != nullptr ? entry->spec : library().open_without_weights(scene.get(setting::model))->model.spec, scene);
}

Extras LessonRunner::extras(const Scene& scene) const {
    const CatalogueEntry* entry = built_in_catalogue().find(scene.get(setting::model));
    return entry != nullptr ? entry->extras : Extras{};
}

double LessonRunner::accuracy(const Scene& scene) {
    take_delivery();
    const std::string key = computation_key(scene.with({setting::prompt.reset(), setting::generate.reset()}));
    if (const auto known = accuracies_.find(key); known != accuracies_.end()) return known->second;
    load_checkpoint(scene);
    const Request request = prepare(library(), scene);

    if (!request.source->task)
        throw InputError(fmt::format("{} was not trained on a task, so it has no accuracy.", request.source->name));
    do_slow_work("score " + key, [request, key](const std::stop_token& stop) -> Delivery {
        const Setup& asked = request.setup;
        const Weights weights = fit_weights(asked.spec, request.source->model.weights, asked.seed).weights;
        const std::optional<Evaluation> scored =
            evaluate(*request.source->task, asked.spec, asked.plan, weights, asked.interventions(),
                     {.cancelled = [&] { return stop.stop_requested(); }});
        return [key, share = scored.value_or(Evaluation{}).accuracy](LessonRunner& runner) {
            runner.accuracies_[key] = share;
        };
    });
    return accuracies_.at(key);
}

Changes parse_changes(std::string_view text) {
    if (trimmed(text).empty()) return {};
    // An author may leave a value out, to put its setting back to the default.
    std::string whole = std::string(trimmed(text)) + ",";
    for (std::size_t at = whole.find("=,", 1); at != std::string::npos; at = whole.find("=,", at + 1)) {
        if (std::isalpha(static_cast<unsigned char>(whole[at - 1])) != 0) whole.insert(at + 1, "\"\"");
    }
    whole.pop_back();
    const Reading<Changes> reading = read_changes(whole);
    if (!reading.value) throw InputError(fmt::format("The settings \"{}\" cannot be read. {}", text, reading.problem));
    return *reading.value;
}

Scene changed_scene(const Scene& scene, const Changes& changes) {
    Scene changed = scene;
    for (const Change& change : changes) {
        if (change.key == setting::model.key && !scene.is(setting::model, change.value))
            changed.apply(changes_to_open(scene, change.value));
    }
    return changed.with(changes);
}

}  // namespace blockscope
