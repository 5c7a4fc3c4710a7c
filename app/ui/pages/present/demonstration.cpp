#include "app/ui/pages/present/demonstration.h"

#include <fmt/core.h>

#include "app/course/format/lesson.h"
#include "app/model_files/model_files.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/user_state/merge.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr Index collection_version = 1;

std::string on_one_line(std::string_view text, const std::string& if_empty = "") {
    const std::vector<std::string_view> lines = split(text, "\r\n");
    return lines.empty() ? if_empty : joined({lines.begin(), lines.end()}, " ");
}

std::string as_literal_markdown(std::string_view text) {
    const std::string line = on_one_line(text);
    std::string escaped;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const bool starts_list = std::string_view("-+.)").find(line[i]) != std::string_view::npos &&
                                 line.find_first_not_of("0123456789") == i;
        if (starts_list || std::string_view("\\`*_[]{}<>|$#&~").find(line[i]) != std::string_view::npos)
            escaped += '\\';
        escaped += line[i];
    }
    return escaped;
}

Scene scene_for_step(const Scene& scene) {
    Scene kept;
    for (const auto& [key, value] : scene.values()) {
        if (setting_named(key).group != Group::Appearance) kept.set({key, value});
    }
    for (const auto& declared : {setting::page, setting::maximised, setting::presented, setting::course,
                                 setting::lesson, setting::lesson_step, setting::glossary, setting::assignment})
        kept.set(declared.reset());
    return kept;
}

}  // namespace

std::string SceneCollection::text() const {
    std::vector<std::string> entries;
    for (const CollectedScene& step : steps) {
        entries.push_back(fmt::format(R"({{"title": {}, "caption": {}, "notes": {}, "panels": {}, "scene": {}}})",
                                      json_string(step.title), json_string(step.caption), json_string(step.notes),
                                      json_string(joined(step.panels, ",")), json_string(settings_toml(step.scene))));
    }
    return fmt::format("{{\"version\": {}, \"title\": {}, \"saved_as\": {}, \"steps\": [\n{}\n]}}\n",
                       collection_version, json_string(title), json_string(saved_as), joined(entries, ",\n"));
}

SceneCollection SceneCollection::merged(const SceneCollection& base, const SceneCollection& mine,
                                        const SceneCollection& theirs) {
    return {merged_text(base.title, mine.title, theirs.title, " / "), merged_list(base.steps, mine.steps, theirs.steps),
            merged_value(base.saved_as, mine.saved_as, theirs.saved_as)};
}

SceneCollection SceneCollection::read(const Path& path) {
    const JsonValue root = read_json_file(path);
    if (root.at("version").integer() != collection_version)
        root.at("version").refuse(fmt::format("this Blockscope reads version {}.", collection_version));
    SceneCollection collection{.title = root.at("title").text(), .saved_as = root.at("saved_as").text()};
    for (const JsonValue& step : root.at("steps").items()) {
        const std::string panels = step.at("panels").text();
        const std::vector<std::string_view> ids = split(panels, ",");
        collection.steps.push_back({parse_scene(step.at("scene").text(), "A scene in " + path.string()),
                                    {ids.begin(), ids.end()},
                                    step.at("title").text(),
                                    step.at("caption").text(),
                                    step.at("notes").text()});
    }
    return collection;
}

std::string demonstration_text(const std::string& title, const std::vector<CollectedScene>& steps) {
    std::string text = fmt::format(
        "# {}\n\n```toml lesson\nversion = {}\ncontrols = [\"block\", \"loops\", \"heads\", \"transport\"]\n```\n",
        on_one_line(title, "Demonstration"), lesson_format_version);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const CollectedScene& step = steps[i];
        std::vector<std::string> panels;
        for (const std::string& id : step.panels) panels.push_back(toml_string(id));
        text += fmt::format("\n## {} {{#scene-{}}}\n\n```toml step\npanels = [{}]\n",
                            on_one_line(step.title, fmt::format("Scene {}", i + 1)), i + 1, joined(panels, ", "));
        if (!step.notes.empty()) text += fmt::format("notes = {}\n", toml_string(as_literal_markdown(step.notes)));
        text += fmt::format("[scene]\n{}```\n", settings_toml(scene_for_step(step.scene)));
        if (!step.caption.empty()) text += fmt::format("\n{}\n", as_literal_markdown(step.caption));
    }
    return text;
}

}  // namespace blockscope
