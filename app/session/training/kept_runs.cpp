#include "app/session/training/kept_runs.h"

#include <fmt/core.h>

#include "app/model_files/model_files.h"
#include "app/model_files/model_folder.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/training_request.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index run_record_version = 1;
/// Written last, so a folder without it holds no finished run.
constexpr std::string_view run_record_file = "run.json";

std::vector<Index> run_numbers_in(const Path& folder) {
    std::vector<Index> numbers;
    for (const Path& entry : list_folder(folder)) {
        const std::string name = entry.filename().string();
        if (const auto number = name.starts_with("run-") ? parse_integer(name.substr(4)) : std::nullopt)
            numbers.push_back(*number);
    }
    std::ranges::sort(numbers);
    return numbers;
}

/// The copy of the user's text in a kept run's folder; empty if there is none.
Path training_text_in(const Path& folder) {
    const std::vector<Path> files = list_folder(folder / "text");
    return files.empty() ? Path() : files.front();
}

}  // namespace

KeptRuns::KeptRuns(const Path& data_folder) : folder_(data_folder.empty() ? Path() : data_folder / "runs") {}

Path KeptRuns::folder_of(Index number) const {
    return folder_ / fmt::format("run-{}", number);
}

Index KeptRuns::reserve(Index first, Path text) const {
    if (!text.empty() && (is_folder(text) || !exists(text))) text = training_text_in(text);
    if (folder_.empty()) throw InputError("There is no data folder.");
    make_folder(folder_);
    const std::vector<Index> used = run_numbers_in(folder_);
    Index number = std::max(first, used.empty() ? 1 : used.back() + 1);
    while (!claim_folder(folder_of(number))) ++number;
    if (!text.empty()) {
        make_folder(folder_of(number) / "text");
        write_file_atomically(folder_of(number) / "text" / text.filename(), read_text_file(text));
    }
    return number;
}

void KeptRuns::keep(const UserRun& run) const {
    save_model(*run.progress.model, folder_of(run.number));
    std::vector<std::string> points;
    for (const CurvePoint& point : run.progress.curve) {
        std::string values = fmt::format("{}, {}, {}", point.step, point.loss, point.accuracy);
        for (const double skill : point.skills) values += fmt::format(", {}", skill);
        points.push_back("[" + values + "]");
    }
    write_file_atomically(
        folder_of(run.number) / run_record_file,
        fmt::format("{{\"version\": {}, \"settings\": {}, \"seconds\": {}, \"curve\": [\n{}\n]}}\n", run_record_version,
                    json_string(settings_toml(Scene(changes_to_train(run.setup)))), run.progress.seconds,
                    joined(points, ",\n")));
}

void KeptRuns::remove(Index number) const {
    const std::error_code error = remove_with_contents(folder_of(number));
    if (error) throw InputError(fmt::format("{} cannot be deleted: {}.", folder_of(number).string(), error.message()));
}

std::vector<Index> KeptRuns::numbers() const {
    std::vector<Index> numbers = run_numbers_in(folder_);
    std::erase_if(numbers, [&](Index number) { return !is_present(folder_of(number) / run_record_file); });
    return numbers;
}

UserRun KeptRuns::read(Index number) const {
    const Path folder = folder_of(number);
    const JsonValue record = read_json_file(folder / run_record_file);
    if (record.at("version").integer() != run_record_version)
        record.at("version").refuse(fmt::format("this Blockscope reads version {}.", run_record_version));
    Scene settings = parse_scene(record.at("settings").text(), record.file());
    settings.set(setting::train_text.to(training_text_in(folder).string()));

    UserRun run{number, setup_to_train(settings, task_to_train(settings)), {}, folder.string()};
    run.progress = {.state = TrainingProgress::State::Finished,
                    .step = run.setup.recipe.steps,
                    .seconds = record.at("seconds").real(),
                    .model = std::make_shared<const Model>(load_model(folder).finish())};
    if (!run.progress.model->training || run.progress.model->weights.empty())
        throw InputError(fmt::format("{} holds no trained weights.", folder.string()));
    for (const JsonValue& point : record.at("curve").items()) {
        const std::vector<JsonValue> values = point.items();
        if (values.size() != 3 + run.setup.task->skills.size())
            point.refuse("a point has a step, a loss, an accuracy, and one more for each of the task's skills.");
        run.progress.curve.push_back({values[0].integer(), values[1].real(), values[2].real()});
        for (const JsonValue& skill : std::span(values).subspan(3))
            run.progress.curve.back().skills.push_back(skill.real());
    }
    return run;
}

}  // namespace blockscope
