#include "app/session/pytorch/pytorch_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <utility>

#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/session/models/memory.h"
#include "app/session/pytorch/model_code.h"
#include "app/session/pytorch/state_dict.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/formats/file_set.h"
#include "engine/formats/zip_writer.h"

namespace blockscope {
namespace {

constexpr std::string_view exported_code_file = "model.py";
constexpr std::string_view exported_scene_file = "scene.toml";

/// A last line that is a comment in Python and in TOML, and that fits only this text.
std::string export_stamp(std::string_view text) {
    return fmt::format("# Blockscope replaces this file only while it is unedited ({:016x}).\n",
                       Random(0, text).bits());
}

bool is_unedited_export(const Path& file) {
    try {
        const std::string text = read_text_file(file);
        const std::size_t body = text.size() - std::min(text.size(), export_stamp("").size());
        return text.substr(body) == export_stamp(text.substr(0, body));
    } catch (const InputError&) {
        return false;
    }
}

/// Weights carry no stamp. They count as an earlier export's if its model.py lies beside them, and no model's config.
void refuse_others_files(const Path& folder) {
    const auto refuse = [&](std::string_view name) {
        throw InputError(fmt::format("{} holds a {} that is not as Blockscope exported it. Choose another folder.",
                                     folder.string(), name));
    };
    for (const std::string_view name : {exported_code_file, exported_scene_file}) {
        if (is_present(folder / name) && !is_unedited_export(folder / name)) refuse(name);
    }
    if (is_present(file_in(folder, config_file))) {
        throw InputError(fmt::format("{} is a model's folder, since it holds a {}. Choose another folder.",
                                     folder.string(), config_file));
    }
    for (const std::string_view name : {std::string_view(weights_file), starter_weights_file}) {
        if (is_present(folder / name) && !is_present(folder / exported_code_file)) refuse(name);
    }
}

/// All are safely on the disk before the first one takes its place.
PytorchExport replace_export(std::vector<ExportedFile> files, const Path& folder) {
    make_folder(folder);
    PytorchExport done;
    std::vector<Path> outdated;
    for (const std::string_view task : starter_tasks) {
        const std::string name = starter_file_name(task);
        if (!is_present(folder / name)) continue;
        if (!is_unedited_export(folder / name)) {
            done.kept.push_back(name);
        } else if (std::ranges::count(files, name, &ExportedFile::name) == 0) {
            outdated.push_back(folder / name);
        }
    }
    std::list<StagedFile> staged;
    for (ExportedFile& file : files) {
        if (std::ranges::count(done.kept, file.name) > 0) continue;
        if (!file.name.ends_with(".safetensors")) {
            file.bytes += '\n';
            file.bytes += export_stamp(file.bytes);
        }
        staged.emplace_back(folder / file.name, file.bytes);
        done.written.push_back(file.name);
    }
    for (StagedFile& file : staged) file.commit();
    for (const Path& file : outdated) remove_file(file);
    return done;
}

Steps<std::vector<ExportedFile>> exported_files(const Run& run, const std::string& scene_toml) {
    std::vector<ExportedFile> files;
    files.push_back({std::string(exported_code_file), code_text(model_code(run))});
    // The starter of a looped model has its own copy of all the weights.
    const Index copies = run.spec().loops > 1 ? 2 : 1;
    require_memory(checked_product(count_parameters(run.spec()), copies, Index{sizeof(float)}), "This export",
                   "Export a smaller model, or use the desktop program.");

    StateDict weights(run, module_layout(run.spec(), run.plan()));
    co_await weights.add_model();
    files.push_back({std::string(weights_file), std::move(weights).file()});
    files.push_back({std::string(exported_scene_file), scene_toml});
    std::vector<ExportedFile> starters = co_await starter_files(run);
    for (ExportedFile& file : starters) files.push_back(std::move(file));
    co_return files;
}

}  // namespace

std::vector<std::string> pytorch_file_names() {
    std::vector<std::string> files{std::string(exported_code_file), std::string(weights_file),
                                   std::string(exported_scene_file), std::string(starter_weights_file)};
    for (const std::string_view task : starter_tasks) files.push_back(starter_file_name(task));
    return files;
}

std::string pytorch_scene_text(const Library& library, const Scene& scene, const Run& run, const Path& folder) {
    const Path whole = absolute(folder);
    return scene_text(with_models_carried(library, starter_scene(scene, run), whole), whole);
}

Steps<PytorchExport> export_pytorch(RunPtr run, std::string scene_toml, Path folder) {
    refuse_others_files(folder);
    std::vector<ExportedFile> files = co_await exported_files(*run, scene_toml);
    co_return replace_export(std::move(files), folder);
}

Steps<> export_pytorch_zip(RunPtr run, std::string scene_toml, Path file) {
    std::vector<ExportedFile> files = co_await exported_files(*run, scene_toml);
    ZipWriter zip;
    for (ExportedFile& each : files) zip.add(each.name, std::exchange(each.bytes, {}));
    write_file_atomically(file, std::move(zip).finish());
}

std::string export_summary(const PytorchExport& done, const Path& folder) {
    std::string text = fmt::format("Saved {} in {}.", listed(done.written, "and"), folder.string());
    if (!done.kept.empty()) {
        text += fmt::format(" Kept your edited {}. Export to a new folder if the scene has changed.",
                            listed(done.kept, "and"));
    }
    return text;
}

}  // namespace blockscope
