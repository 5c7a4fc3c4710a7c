#include "app/course/classroom/assignment/assignment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/course/answers/typed_text.h"
#include "app/course/expressions/lesson_models.h"
#include "app/course/format/block_reader.h"
#include "app/platform/files.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/other_servers.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/random.h"

namespace blockscope {
namespace {

Index whole_key(BlockReader& reader, const std::string& key, Index min, Index fallback) {
    const std::optional<double> value = reader.number(key, static_cast<double>(min), 1000);
    if (!value) return fallback;
    if (*value != std::floor(*value)) throw reader.text(key).error(key + " must be a whole number.");
    return static_cast<Index>(*value);
}

ExerciseTerms terms_from(BlockReader& reader, const ExerciseTerms& inherited) {
    const auto allowed = [&](const std::string& key, bool fallback) {
        return reader.flag(key) || (fallback && !reader.has(key));
    };
    return {whole_key(reader, "attempts", 0, inherited.attempts), allowed("hints", inherited.hints),
            allowed("solutions", inherited.solutions)};
}

void add_assigned_exercise(Assignment& assignment, BlockReader& reader) {
    AssignedExercise exercise{reader.required("id", "an exercise, as \"blockscope lessons list\" names it"),
                              reader.number("points", 0, 1000).value_or(1), terms_from(reader, assignment.terms)};
    reader.finish("an [[exercise]]");
    exercise.id.text = lower_case(trimmed(exercise.id.text));
    for (const AssignedExercise& earlier : assignment.exercises) {
        if (earlier.id.text == exercise.id.text)
            throw exercise.id.error(fmt::format("\"{}\" is already on line {}.", exercise.id.text, earlier.id.line));
    }
    assignment.exercises.push_back(std::move(exercise));
}

OpenQuestion open_question_from(BlockReader& reader, const Path& folder) {
    OpenQuestion open{std::string(trimmed(reader.required("question", "what to explain").text))};
    for (const auto& entry : reader.settings("scene")) {
        const std::string& value = entry.second.text;
        entry.second.blame([&] {
            open.scene.set({entry.first, entry.first == setting::model.key ? path_as_meant(value) : value});
        });
    }
    reader.finish("an [[explain]]");
    refuse_other_servers(open.scene, folder);
    open.scene = with_paths_resolved(open.scene, folder);
    if (open.scene.get(setting::compare).find(setting::model.key) != std::string::npos) {
        const std::string own = open.scene.get(setting::model);
        open.scene = with_models_renamed(
            open.scene, [&](const std::string& name) { return name == own ? name : model_beside(folder, name); });
    }
    return open;
}

}  // namespace

double Assignment::points() const {
    double total = 0;
    for (const AssignedExercise& exercise : exercises) total += exercise.points;
    return total;
}

Assignment parse_assignment(std::string_view text, const Path& path) {
    const TomlSource source{path.string()};
    const toml::table table = parse_toml(text, source);
    BlockReader reader(table, source);
    if (const Index version = whole_key(reader, "version", 1, 1); version > assignment_version) {
        throw reader.text("version").error(
            fmt::format("this is a version {} assignment, and this Blockscope reads up to version {}.", version,
                        assignment_version));
    }

    Assignment assignment{path};
    const Passage title = reader.required("title", "what students see at the top");
    const Passage id = reader.text("id");
    assignment.title = trimmed(title.text);
    assignment.id = assignment_id_for(id.empty() ? title.text : id.text);
    if (assignment.id.empty()) throw(id.empty() ? title : id).error("This must not be blank.");
    assignment.instructions = trimmed(reader.text("instructions").text);
    if (const Passage course = reader.text("course"); !course.empty()) {
        assignment.course = course.blame([&] {
            const Path written = path_as_meant(course.text);
            refuse_other_server(written, path.parent_path());
            return path.parent_path() / written;
        });
    }
    assignment.terms = terms_from(reader, {});
    assignment.after_help = reader.number("after_help", 0, 1).value_or(assignment.after_help);
    for (BlockReader& each : reader.tables("exercise")) add_assigned_exercise(assignment, each);
    for (BlockReader& each : reader.tables("explain"))
        assignment.explain.push_back(open_question_from(each, path.parent_path()));
    reader.finish("an assignment");
    if (assignment.exercises.empty() && assignment.explain.empty())
        throw title.error("This assignment asks nothing. Add a line [[exercise]], and under it id = \"…\".");
    return assignment;
}

Assignment read_assignment(const Path& path) {
    return parse_assignment(read_text_file(path), path);
}

std::vector<const Exercise*> assigned_exercises(const Assignment& assignment, const Course& course) {
    std::vector<const Exercise*> found;
    for (const AssignedExercise& each : assignment.exercises)
        found.push_back(each.id.blame([&] { return &course.exercise_named(each.id.text); }));
    return found;
}

bool is_assignment_path(const Path& path) {
    // Notepad adds an ending of its own.
    const std::string name = lower_case(path.filename().string());
    if (!name.ends_with(".toml") && !name.ends_with(".toml.txt")) return false;
    std::string text;
    try {
        text = lower_case(with_replaced(read_text_file(path), "\u00a0", " "));
    } catch (const InputError&) {
        // Whoever opens it next says why it cannot be read.
        return false;
    }
    const std::vector<std::string_view> lines = split(text, "\n");
    return std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
        const std::vector<std::string_view> words = split(line, "[]= \t");
        return !words.empty() && is_among(words.front(), {"exercise", "exercises", "explain"});
    });
}

std::string assignment_id_for(std::string_view title) {
    return with_replaced(folded_text(title), " ", "-");
}

Index student_seed(std::string_view assignment_id, std::string_view name, const Exercise& exercise) {
    if (!exercise.seeded()) return 0;
    const std::string letters = with_replaced(folded_text(name), " ", "");
    return 1 + Random(0, fmt::format("{}\n{}\n{}", assignment_id, letters, exercise.id)).below(999'999);
}

}  // namespace blockscope
