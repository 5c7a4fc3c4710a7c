#include "app/course/package/gather.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/assignment_text.h"
#include "app/course/expressions/lesson_models.h"
#include "app/course/package/model_mentions.h"
#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/session/hub/cache.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/random.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using NamedBytes = std::map<std::string, std::string>;

/// A window keeps what it has read by its path, so a changed assignment or model must come under another name.
std::string digest_of(const NamedBytes& files) {
    std::string each;
    for (const auto& file : files) each += fmt::format("{} {}\n", file.first, Random(0, file.second).bits());
    return fmt::format("{:08x}", Random(0, each).bits() >> 32U);
}

std::optional<ModelFiles> model_files_at(const Path& path) try {
    const ModelFiles files = find_model_files(path);
    return lower_case(files.config.extension().string()) == ".json" ? std::optional(files) : std::nullopt;
} catch (const InputError&) {
    return std::nullopt;
}

class PackageGatherer {
public:
    GatheredPackage assignment(const Path& path) && {
        Assignment made = read_assignment(path);
        Course course = load_course(made.course);
        const std::vector<const Exercise*> asked = assigned_exercises(made, course);
        std::set<std::string> lessons;
        for (const Exercise* exercise : asked) lessons.insert(exercise->lesson);
        // Paths are written as seen from here.
        const Path root = working_folder();
        if (!made.course.empty() && !lessons.empty()) {
            std::erase_if(course.lessons, [&](const Lesson& lesson) { return !lessons.contains(lesson.id); });
            add_course(course);
            made.course = is_folder(made.course) ? root : root / made.course.filename();
        } else {
            made.course = {};
        }
        for (OpenQuestion& open : made.explain) open.scene = with_models_added(open.scene, path);
        const std::string text = assignment_text(made, root);
        const std::string file = fmt::format("assignment-{}.toml", digest_of({{text, digest_of(files())}}));
        files()[file] = text;
        gathered_.inputs.push_back(path);
        gathered_.package.record = {true, made.id, made.title, file};
        return std::move(gathered_);
    }

    GatheredPackage course(const Path& path) && {
        const Course read = load_sound_course(path);
        add_course(read);
        if (!read.units.empty()) files()[std::string(units_file)] = read_input(path / units_file);
        const Path whole = resolved(path);
        PackageRecord& record = gathered_.package.record;
        record.title = (whole.has_filename() ? whole : whole.parent_path()).filename().string();
        record.id = assignment_id_for(record.title);
        if (read.lessons.size() == 1) record.title = read.lessons.front().title;
        if (!is_folder(path)) record.opens = path.filename().string();
        for (const Lesson& lesson : read.lessons) record.lessons.insert({lesson.id, lesson.title});
        return std::move(gathered_);
    }

private:
    NamedBytes& files() { return gathered_.package.files; }

    std::string read_input(const Path& path) {
        const ByteSource file = open_file(path);
        if ((bytes_ += file.size) > max_package_bytes) {
            throw InputError(fmt::format("{} has {} MiB, and takes the package past its limit of {} MiB.",
                                         path.string(), (file.size + (1 << 19)) >> 20, max_package_bytes >> 20));
        }
        gathered_.inputs.push_back(path);
        return file.read({0, file.size});
    }

    /// Gives its path in the package. Only the files that Blockscope reads are taken from its folder.
    std::string add_model(const ModelFiles& model) {
        const auto [known, is_new] =
            models_.try_emplace(std::pair(resolved(model.config), model.checkpoint.value_or("").filename()));
        if (!is_new) return known->second;
        const Path folder = absolute(model.config).lexically_normal().parent_path();
        const bool sharded = model.checkpoint && model.checkpoint->extension() == ".json";
        if (model.checkpoint) open_checkpoint_files(model);
        NamedBytes own{{"config.json", read_input(model.config)}};
        for (const Path& file : list_folder(folder)) {
            const std::string name = file.filename().string();
            if ((sharded && is_checkpoint_name(file)) || (model.checkpoint && is_same_file(file, *model.checkpoint)) ||
                is_among(lower_case(name),
                         {"generation_config.json", "tokenizer.json", "tokenizer_config.json", "vocab.json",
                          "merges.txt", "added_tokens.json", "special_tokens_map.json"}))
                own[name] = read_input(file);
        }
        // The last part is the model's name on screen. It must need no quoting in a lesson.
        std::string title = title_of_model_path(folder.string());
        std::ranges::replace_if(
            title,
            [](char sign) { return std::string_view(" .,;=\"'`{}()/\\:*?<>|").find(sign) != std::string_view::npos; },
            '-');
        known->second = fmt::format("models/{}/{}", digest_of(own), title);
        for (auto& file : own) files()[known->second + "/" + file.first] = std::move(file.second);
        return known->second;
    }

    Scene with_models_added(const Scene& scene, const Path& assignment) {
        return with_models_renamed(with_cache_paths_short(scene), [&](const std::string& name) {
            if (!names_model_folder(name)) return name;
            if (!name.starts_with(cached_model_prefix))
                return add_model(find_model_files(model_beside(assignment.parent_path(), name)));
            gathered_.notes.push_back(fmt::format(
                "{} is not packed. Students must download it with File > Open a model.", title_of_model_path(name)));
            return name;
        });
    }

    /// The text of a lesson may speak of a `model = …` that is none, but a scene's must be there.
    static void require_models(const Backdrop& backdrop) {
        for (const Backdrop::Settings& scene : backdrop.scenes) {
            for (const auto& entry : scene) {
                const Passage& value = entry.second;
                if (entry.first != setting::model.key || !names_model_folder(value.text) ||
                    value.text.find("{{") != std::string::npos)
                    continue;
                value.blame([&] { find_model_files(model_beside(Path(value.file).parent_path(), value.text)); });
            }
        }
    }

    void add_lesson(const Lesson& lesson) {
        for (const LessonStep& step : lesson.steps) {
            require_models(step.backdrop);
            if (step.prediction) require_models(step.prediction->backdrop);
        }
        for (const Exercise* exercise : lesson.every_exercise()) require_models(exercise->backdrop);
        const Path file = lesson.place.file;
        const std::string text =
            with_mentions_renamed(decode_text(read_input(file), file.string()), [&](const std::string& name) {
                if (!names_model_folder(name)) return name;
                const std::optional<ModelFiles> model = model_files_at(model_beside(file.parent_path(), name));
                return model ? add_model(*model) : name;
            });
        files()[file.filename().string()] = text;
    }

    void add_course(const Course& course) {
        for (const Lesson& lesson : course.lessons) add_lesson(lesson);
        for (const Path& file : course.files) {
            if (is_glossary_name(file)) files()[file.filename().string()] = read_input(file);
        }
        const Path folder = course.files.front().parent_path();
        for (const Path& image : course_image_files(course))
            files()[(folder.empty() ? image : image.lexically_relative(folder)).string()] = read_input(image);
    }

    GatheredPackage gathered_;
    Index bytes_ = 0;
    /// Their paths in the package, by config and checkpoint.
    std::map<std::pair<Path, Path>, std::string> models_;
};

}  // namespace

GatheredPackage gather_package(const Path& source) {
    if (source.empty()) return {{{.id = "built-in", .title = "Blockscope"}}};
    if (is_package_path(source)) return {read_package(source), {source}};
    if (is_course_path(source)) return PackageGatherer().course(source);
    if (is_folder(source))
        throw InputError(source.string() +
                         " holds no lessons: their names end in .md. To pack an assignment, give its file.");
    return PackageGatherer().assignment(source);
}

}  // namespace blockscope
